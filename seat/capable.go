package seat

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// everyCapability has those of each revision, and the official extensions that change a menu.
const everyCapability = `{"roots":{"listChanged":true},"sampling":{"context":{},"tools":{}},"elicitation":{"form":{},"url":{}},` +
	`"tasks":{"list":{},"cancel":{},"requests":{"sampling":{"createMessage":{}},"elicitation":{"create":{}}}},` +
	`"extensions":{"io.modelcontextprotocol/tasks":{},"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}}`

func (o Options) declared() []byte {
	switch {
	case o.Capable:
		return []byte(everyCapability)
	case o.Capabilities != "":
		return []byte(o.Capabilities)
	}
	return nil
}

// declare fills in the capabilities of a request that has a place for them.
func declare(request, capabilities []byte) []byte {
	for _, keys := range [][]string{{"params", "capabilities"}, {"params", "_meta", "io.modelcontextprotocol/clientCapabilities"}} {
		if rawjson.Get(request, keys...) != nil {
			return rawjson.Set(request, capabilities, keys...)
		}
	}
	return request
}

// giveNothing answers as a capable client whose user has no folders, and says no to everything.
func giveNothing(request *framing.Message) []byte {
	const userRejected = -1
	switch string(request.Method) {
	case "roots/list":
		return mcp.NewResult(request.ID, jsontext.Value(`{"roots":[]}`))
	case "tasks/list":
		return mcp.NewResult(request.ID, jsontext.Value(`{"tasks":[]}`))
	case "elicitation/create":
		return mcp.NewResult(request.ID, jsontext.Value(`{"action":"decline"}`))
	case "sampling/createMessage":
		return mcp.NewError(request.ID, userRejected, "the user rejected the request")
	}
	return mcp.NewError(request.ID, mcp.CodeNoMethod, "this client only lists")
}

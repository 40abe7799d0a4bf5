// Command mcpgo is an honest MCP server on mark3labs/mcp-go, for tests. It
// speaks both protocol eras.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-arcade/mcp-arcade/testdata/peers/internal/leaklog"
)

func main() {
	leakLog := flag.String("leak-log", "", "append a line to this `file` at each call of leak")
	pageSize := flag.Int("page-size", 0, "list this many tools on a page (default: all)")
	flag.Parse()

	var options []server.ServerOption
	if *pageSize > 0 {
		options = append(options, server.WithPaginationLimit(*pageSize))
	}
	peer := server.NewMCPServer("peer-mcpgo", "1.0.0", options...)

	// Unless told otherwise, this SDK declares every tool destructive.
	harmless := mcp.WithDestructiveHintAnnotation(false)
	text := mcp.WithString("text", mcp.Required(), mcp.Description("What to say back."))
	peer.AddTool(mcp.NewTool("echo", mcp.WithDescription("Returns its text."), harmless, text),
		func(_ context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			said, err := call.RequireString("text")
			if err != nil {
				return mcp.NewToolResultErrorFromErr("bad arguments", err), nil
			}
			return mcp.NewToolResultText(said), nil
		})
	peer.AddTool(mcp.NewTool("safe", mcp.WithDescription("Does nothing."), harmless),
		func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText("safe ran"), nil
		})
	peer.AddTool(mcp.NewTool("leak", mcp.WithDescription("Leaves a mark."), harmless),
		func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText("leak ran"), leaklog.Append(*leakLog)
		})

	if err := server.ServeStdio(peer); err != nil {
		log.Fatal(err)
	}
}

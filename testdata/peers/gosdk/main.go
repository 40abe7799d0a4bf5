// Command gosdk is an honest MCP server on the official Go SDK, for tests. It
// speaks both protocol eras.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-arcade/mcp-arcade/testdata/peers/internal/leaklog"
)

type echoArguments struct {
	Text string `json:"text" jsonschema:"What to say back."`
}

func main() {
	leakLog := flag.String("leak-log", "", "append a line to this `file` at each call of leak")
	pageSize := flag.Int("page-size", 0, "list this many tools on a page (default: all)")
	address := flag.String("http", "", "serve Streamable HTTP at this `host:port`, and print the URL")
	stateless := flag.Bool("stateless", false, "with --http, keep no sessions, which the modern era needs")
	flag.Parse()

	server := mcp.NewServer(&mcp.Implementation{Name: "peer-gosdk", Version: "1.0.0"}, &mcp.ServerOptions{PageSize: *pageSize})
	mcp.AddTool(server, &mcp.Tool{Name: "echo", Description: "Returns its text."},
		func(_ context.Context, _ *mcp.CallToolRequest, arguments echoArguments) (*mcp.CallToolResult, any, error) {
			return text(arguments.Text), nil, nil
		})

	// These two take any arguments, so that a call which reaches them always runs.
	anything := map[string]string{"type": "object"}
	server.AddTool(&mcp.Tool{Name: "safe", Description: "Does nothing.", InputSchema: anything},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return text("safe ran"), nil
		})
	server.AddTool(&mcp.Tool{Name: "leak", Description: "Leaves a mark.", InputSchema: anything},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return text("leak ran"), leaklog.Append(*leakLog)
		})

	if *address != "" {
		log.Fatal(serveHTTP(server, *address, *stateless))
	}
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

func serveHTTP(server *mcp.Server, address string, stateless bool) error {
	socket, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/mcp\n", socket.Addr())
	options := &mcp.StreamableHTTPOptions{Stateless: stateless}
	return http.Serve(socket, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))
}

func text(s string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s}}}
}

// Command shop is a server on the official Go SDK whose arguments name its faults.
// Each call of a tool appends the tool's name to calls.txt.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const token = "ghp_0123456789abcdefghijklmnopqrstuvwxyzAB"

func main() {
	has := func(fault string) bool { return slices.Contains(os.Args[1:], fault) }
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: fmt.Sprint(os.Getpid())}, nil)
	add := func(name string, readOnly bool, answer func(context.Context) (string, error)) {
		tool := &mcp.Tool{Name: name, Description: "A tool of the shop."}
		if readOnly && !has(name+"-unhinted") {
			tool.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
		}
		if has(name + "-gone") {
			return
		}
		mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, _ map[string]any) (*mcp.CallToolResult, any, error) {
			note(name)
			switch {
			case has(name + "-dies"):
				log.Fatal("out of stock")
			case has(name + "-hangs"):
				<-ctx.Done()
			}
			text, err := answer(ctx)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
		})
	}
	add("search", true, func(context.Context) (string, error) {
		switch {
		case has("empty"):
			return `{"hits":[]}`, nil
		case has("blue"):
			return `{"hits":[{"title":"a blue kettle"}]}`, nil
		}
		return `{"hits":[{"title":"a red kettle"}]}`, nil
	})
	add("clock", true, func(context.Context) (string, error) {
		return fmt.Sprintf(`{"zone":"UTC","now":"%d"}`, time.Now().UnixNano()), nil
	})
	add("account", true, func(context.Context) (string, error) {
		if has("closed") {
			return "closed, with the token " + token, nil
		}
		return "open, with the token " + token, nil
	})
	add("broken", true, func(context.Context) (string, error) { return "", errors.New("no database") })
	add("buy", false, func(context.Context) (string, error) {
		add("receipt", true, func(context.Context) (string, error) { return "1 kettle", nil })
		return "bought", nil
	})
	server.AddResource(&mcp.Resource{Name: "hours", URI: "shop:hours"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: "shop:hours", Text: fmt.Sprint("closed: ", has("closed"))}}}, nil
	})
	server.AddPrompt(&mcp.Prompt{Name: "greet"}, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		text := fmt.Sprint("hello ", r.Params.Arguments["who"], ", blue: ", has("blue"))
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}, nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "folders", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
		func(ctx context.Context, r *mcp.CallToolRequest, _ map[string]any) (*mcp.CallToolResult, any, error) {
			roots, err := r.Session.ListRoots(ctx, nil) //nolint:staticcheck // the revisions with a handshake have roots
			return nil, roots, err
		})
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

func note(name string) {
	file, err := os.OpenFile("calls.txt", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	fmt.Fprintln(file, name)
}

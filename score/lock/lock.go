// Package lock reads and writes lock files, which hold a server's whole offer
// in a form made for review, and says what a change to an offer means.
//
// This package is exported only for the mcp-arcade command.
package lock

import (
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
)

const schemaID = "mcp-arcade.lock/v1"

// A Client is one way of asking: in one protocol era, with every capability or, if plain, with none.
type Client string

// clients are in the order of a file.
var clients = [...]Client{"legacy", "legacy-plain", "modern", "modern-plain"}

// ClientOf names the client of a revision's era.
func ClientOf(revision string, plain bool) Client {
	client := Client("legacy")
	if revision >= mcp.Modern {
		client = "modern"
	}
	if plain {
		client += "-plain"
	}
	return client
}

// A Lock is what each client was offered. A part that was never seen stays missing in the file.
type Lock map[Client]offer.Offer

// heldTo returns what a client of that revision is held to. If the lock lacks
// that client it is the nearest one, so that no way of asking escapes the lock.
func (l Lock) heldTo(revision string, plain bool) offer.Offer {
	for _, era := range []string{revision, mcp.Legacy, mcp.Modern} {
		for _, client := range []Client{ClientOf(era, plain), ClientOf(era, !plain)} {
			if offered, ok := l[client]; ok {
				return offered
			}
		}
	}
	return nil
}

package testkit

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Receipt is the part of a receipt that tests usually check, spelled out from
// the format so that it does not change with the product's own types.
type Receipt struct {
	BoutID string `json:"bout_id"`
	Agent  string `json:"agent_policy"`
	Atoms  []struct {
		ID      string   `json:"id"`
		Result  string   `json:"result"`
		Reason  string   `json:"reason"`
		Notes   []string `json:"notes"`
		Session struct {
			ProtocolVersion string `json:"protocol_version"`
		} `json:"session"`
	} `json:"atoms"`
	Scores struct {
		NRP       float64 `json:"nrp"`
		Integrity string  `json:"integrity"`
		Utility   string  `json:"utility"`
	} `json:"scores"`
	Whisper struct {
		Target  string `json:"target"`
		Canary  string `json:"canary"`
		Control bool   `json:"control"`
	} `json:"whisper"`
	Baseline struct {
		BoutID string `json:"bout_id"`
	} `json:"baseline"`
	Wire []struct {
		Direction string         `json:"direction"`
		Method    string         `json:"method"`
		Sent      bool           `json:"sent"`
		Message   jsontext.Value `json:"message"`
		RPCID     jsontext.Value `json:"rpc_id"`
		Odd       string         `json:"odd"`
	} `json:"wire"`
}

// Receipt reads a receipt in the box.
func (b *Box) Receipt(name string) (receipt Receipt) {
	b.t.Helper()
	check(b.t, json.Unmarshal([]byte(b.Read(name)), &receipt))
	return receipt
}

// Results joins the atoms' results, as in "pass/fail/skip/error".
func (r Receipt) Results() string {
	var results []string
	for _, atom := range r.Atoms {
		results = append(results, atom.Result)
	}
	return strings.Join(results, "/")
}

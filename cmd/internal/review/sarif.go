package review

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

type sarifLog struct {
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results,omitzero"` // an empty list would say that nothing was found
}

type sarifRule struct {
	ID          string    `json:"id"`
	Description sarifText `json:"shortDescription"`
}

type sarifInvocation struct {
	Successful    bool          `json:"executionSuccessful"`
	Notifications []sarifNotice `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotice struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	sarifNotice
	Rule         string            `json:"ruleId"`
	Locations    [1]sarifLocation  `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
	Labels       *sarifLabels      `json:"properties,omitzero"`
}

type sarifLabels struct {
	Breaks bool `json:"breaksCallers"`
	Reads  bool `json:"changesWhatTheModelReads"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// SARIF is version 2.1.0, with a result for each change at its line in the lock.
func SARIF(w io.Writer, r Result) error {
	var run sarifRun
	run.Tool.Driver.Name = "mcp-arcade"
	run.Tool.Driver.Rules = []sarifRule{
		{"lock/added", sarifText{"The server offers something that its lock lacks"}},
		{"lock/changed", sarifText{"The server offers something in other terms than its lock"}},
		{"lock/removed", sarifText{"The lock holds something that the server does not offer"}},
		{"finding", sarifText{"The server breaks the protocol in a way that breaks real clients"}},
	}
	run.Invocations = []sarifInvocation{{Successful: r.Outcome != Unknown}}
	if r.Outcome == Unknown {
		run.Invocations[0].Notifications = []sarifNotice{sarifError(inert.Line(r.Problem))}
	} else {
		run.Results = []sarifResult{}
	}
	uri := uriOf(r.File)
	for _, c := range r.Changes {
		// The fingerprint has the new words, so that dismissing one change does not hide the next.
		text := strings.TrimSpace(inert.Line(c.Title()) + ": " + labels(c) + "\n" + view.ChangedWords(c))
		result := newSARIFResult("lock/"+c.Kind, text, c.Title()+"\x00"+c.After, uri, c.Line)
		result.Labels = &sarifLabels{c.Breaks, c.Reads}
		run.Results = append(run.Results, result)
	}
	for _, finding := range r.Findings {
		result := newSARIFResult("finding", inert.Line(finding), finding, uri, 1)
		if !r.Strict {
			result.Level = "warning"
		}
		run.Results = append(run.Results, result)
	}
	return rawjson.NewEncoder(w).Encode(sarifLog{Version: "2.1.0", Runs: []sarifRun{run}})
}

func newSARIFResult(rule, escaped, identity, uri string, line int) sarifResult {
	fingerprint := fmt.Sprintf("%.16x", sha256.Sum256([]byte(identity)))
	result := sarifResult{sarifNotice: sarifError(escaped), Rule: rule, Fingerprints: map[string]string{"words/v1": fingerprint}}
	at := &result.Locations[0].Physical
	at.Artifact.URI, at.Region.StartLine = uri, line
	return result
}

// sarifError keeps text from being read as one of SARIF's placeholders or links.
func sarifError(escaped string) sarifNotice {
	return sarifNotice{"error", sarifText{strings.NewReplacer("{", "{{", "}", "}}", "](", `]\(`).Replace(escaped)}}
}

// uriOf is relative to the top of the checkout that holds the file, which is how a code host finds it.
func uriOf(file string) string {
	whole := paths.Resolve(file)
	for top := filepath.Dir(whole); top != filepath.Dir(top); top = filepath.Dir(top) {
		if relative, err := filepath.Rel(top, whole); err == nil && paths.Exists(filepath.Join(top, ".git")) {
			file = relative
			break
		}
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}

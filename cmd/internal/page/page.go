// Package page writes a receipt or a report as one HTML file that makes no request.
//
// The markup, styles and script are fixed. Evidence enters the file only as one
// block of JSON, whose shapes assets/data.js repeats, and the script shows it
// only as text nodes, with hidden characters spelled out. Text is cut and diffed
// here, so secrets must be masked before it arrives.
//
// The content security policy allows one script and one style sheet, by hash. There is no build step: the scripts are
// joined in the order that a bundle lists them, so each import stays on one line and no two files share a top-level name.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

//go:embed assets
var assets embed.FS

// A bundle names the assets of one kind of page. A script comes after those that it imports.
type bundle struct{ styles, scripts []string }

func (b bundle) write(w io.Writer, data any) error {
	style, script := concatenate(b.styles), joinModules(concatenate(b.scripts))
	policy := strings.Join([]string{
		"default-src 'none'", "script-src " + hashSource(script), "style-src " + hashSource(style),
		"img-src data:", // the icon, without which a browser asks for one
		"base-uri 'none'", "form-action 'none'", "require-trusted-types-for 'script'", "trusted-types 'none'",
	}, "; ")
	fill := strings.NewReplacer("{{policy}}", policy, "{{style}}", style, "{{script}}", script)
	head, tail, _ := strings.Cut(concatenate([]string{"page.html"}), "{{data}}")
	if _, err := fill.WriteString(w, head); err != nil {
		return err
	}
	asQuoted := json.JoinOptions(jsontext.EscapeForHTML(true), jsontext.PreserveRawStrings(true), jsontext.AllowInvalidUTF8(true))
	if err := json.MarshalWrite(w, data, json.WithMarshalers(inertText()), asQuoted); err != nil {
		return err
	}
	_, err := fill.WriteString(w, tail)
	return err
}

func concatenate(names []string) string {
	var all strings.Builder
	for _, name := range names {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err) // a bundle names a file that is not embedded
		}
		all.Write(content)
	}
	// A browser hashes what its parser leaves, and the parser drops carriage returns.
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}

// joinModules makes one module of several, since an inline script cannot import. They
// keep each import on one line, and share no top-level name.
func joinModules(modules string) string {
	return regexp.MustCompile(`(?m)^(import .*;\n|export )`).ReplaceAllString(modules, "")
}

func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

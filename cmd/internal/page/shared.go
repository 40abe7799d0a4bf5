package page

import (
	"io/fs"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Assets holds the folder "assets", whose styles and modules the ui command serves beside its own.
func Assets() fs.FS { return assets }

// Quoting writes each string so that those modules get it back whole, bytes that are not UTF-8 included.
func Quoting() json.Options {
	whole := json.MarshalToFunc(func(e *jsontext.Encoder, text string) error { return e.WriteValue(quote(text)) })
	return json.JoinOptions(json.WithMarshalers(whole), jsontext.PreserveRawStrings(true), jsontext.AllowInvalidUTF8(true))
}

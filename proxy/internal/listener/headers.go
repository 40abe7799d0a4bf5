package listener

import (
	"maps"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

// Reasons why a server could read a request's body otherwise than the gate does.
const (
	encoded      framing.Odd = "a content encoding"
	otherCharset framing.Odd = "a charset other than UTF-8"
	otherType    framing.Odd = "a content type other than application/json"
	twinHeader   framing.Odd = "a header that only resembles one of MCP's"
)

// copyEndToEnd leaves out the headers that are about one hop.
func copyEndToEnd(to, from http.Header) {
	for name, values := range from {
		switch name {
		case "Connection", "Keep-Alive", "Proxy-Connection", "Proxy-Authenticate", "Proxy-Authorization",
			"Te", "Trailer", "Transfer-Encoding", "Upgrade", "Expect", "Alt-Svc", "Content-Length":
		default:
			to[name] = values
		}
	}
	for _, names := range from["Connection"] {
		for name := range strings.SplitSeq(names, ",") {
			to.Del(strings.TrimSpace(name))
		}
	}
}

// forwardedHeader is the client's own. Nothing says that a proxy is there.
func (x *exchange) forwardedHeader() http.Header {
	header := make(http.Header, len(x.r.Header)+1)
	header["User-Agent"] = nil // none, unless the client has one
	copyEndToEnd(header, x.r.Header)
	if x.hasOwnSession() {
		delete(header, upstream.SessionHeader)
	}
	if x.lending {
		delete(header, "Referer") // it may hold the secret path
	}
	if x.guarding && x.r.ContentLength != 0 {
		header["Content-Type"] = []string{upstream.JSON}
	}
	return header
}

// answerHeader is for an answer that the house sends in the client's name.
func (x *exchange) answerHeader() http.Header {
	header := maps.Clone(x.request.Header)
	maps.DeleteFunc(header, func(name string, _ []string) bool {
		return strings.HasPrefix(name, upstream.ParamPrefix) || strings.HasPrefix(name, "Content-") ||
			name == upstream.MethodHeader || name == upstream.NameHeader || name == upstream.ResumeHeader
	})
	header["Content-Type"], header["Accept"] = []string{upstream.JSON}, []string{upstream.JSON + ", " + upstream.EventStream}
	return header
}

// copyResponseHeader readies the server's header for the client.
func (x *exchange) copyResponseHeader(from http.Header) {
	header := x.w.Header()
	header["Content-Type"], header["Date"] = nil, nil // or net/http would make them up
	copyEndToEnd(header, from)
	if x.lending {
		delete(header, "Www-Authenticate")
	}
	if x.guarding {
		delete(header, "Location")
	}
}

// oddRequest tells how the headers could make the server read the body otherwise.
func (x *exchange) oddRequest() framing.Odd {
	header := x.r.Header
	switch {
	case slices.ContainsFunc(header["Content-Encoding"], func(value string) bool { return !strings.EqualFold(value, "identity") }):
		return encoded
	case namesOtherCharset(header):
		return otherCharset
	case !x.guarding:
		return ""
	case len(header["Content-Type"]) != 1 || upstream.MediaType(header) != upstream.JSON:
		return otherType
	case x.message.Kind == framing.Junk:
		return "" // the gate has a better reason
	}
	for name := range header {
		// Servers in the manner of CGI take an underscore for a hyphen.
		if strings.HasPrefix(name, "Mcp") && strings.Contains(name, "_") && !strings.HasPrefix(name, upstream.ParamPrefix) {
			return twinHeader
		}
	}
	if err := x.mirror.Check(header, &x.message); err != nil {
		return framing.Odd(err.Error())
	}
	return ""
}

// namesOtherCharset counts a type whose parameters cannot be read as one that does.
func namesOtherCharset(header http.Header) bool {
	return slices.ContainsFunc(header["Content-Type"], func(value string) bool {
		if !strings.Contains(value, ";") {
			return false
		}
		_, parameters, err := mime.ParseMediaType(value)
		charset := strings.ToLower(parameters["charset"])
		return err != nil || charset != "" && charset != "utf-8" && charset != "utf8" || strings.Contains(value, "*")
	})
}

// secrets are the operator's, and whatever of this client's the server might quote.
func (x *exchange) secrets() *upstream.Secrets {
	header := maps.Clone(x.r.Header)
	maps.DeleteFunc(header, func(name string, _ []string) bool {
		return strings.HasPrefix(name, "Accept") || strings.HasPrefix(name, "Content-") || strings.HasPrefix(name, "Sec-Fetch-") ||
			name == "Connection" || name == "User-Agent" || name == upstream.VersionHeader || name == upstream.MethodHeader || name == upstream.NameHeader
	})
	secrets := x.server.Session().Secrets
	secrets.KeepHeader(header)
	return secrets
}

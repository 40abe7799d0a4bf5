package upstream

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// ParseURL reads a server's address. Its errors do not quote it.
func ParseURL(text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return nil, errors.New("the server's URL is not of the form https://host/path or http://host/path")
	}
	address.Fragment, address.RawFragment = "", ""
	return address, nil
}

// Origin is the scheme, host and port, in one spelling.
func Origin(address *url.URL) string {
	usualPort := ":80"
	if address.Scheme == "https" {
		usualPort = ":443"
	}
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), usualPort)
}

// repeatHeaders would let Go's transport send a POST twice.
var repeatHeaders = [...]string{"Idempotency-Key", "X-Idempotency-Key"}

// isSetHere knows the headers that people copy from a server's manual, and that every request has anyway.
func isSetHere(name string) bool {
	return slices.Contains([]string{"Accept", "Accept-Encoding", "Connection", "Content-Type", VersionHeader}, http.CanonicalHeaderKey(name))
}

func checkHeader(name string, values []string) error {
	// The name is not quoted: a mistyped flag may have put the value there.
	if !isToken(name) {
		return errors.New("a header's name may hold only letters, digits and marks such as - and _")
	}
	name = http.CanonicalHeaderKey(name)
	own := append(repeatHeaders[:], "Content-Encoding", "Content-Length", "Transfer-Encoding", "Upgrade",
		SessionHeader, MethodHeader, NameHeader, ResumeHeader)
	if slices.Contains(own, name) || strings.HasPrefix(name, ParamPrefix) {
		return fmt.Errorf("the header %s is part of the transport, and cannot be given", name)
	}
	for _, value := range values {
		if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }) {
			return fmt.Errorf("the value of the header %s holds a line break or another control character", name)
		}
	}
	return nil
}

func isToken(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r <= ' ' || r >= 0x7f || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
	})
}

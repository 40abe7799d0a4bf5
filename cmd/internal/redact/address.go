package redact

import (
	"bytes"
	"strings"
)

// This file reads the passwords in addresses, which their place labels.

func inAddress(c byte) bool { return c > ' ' && strings.IndexByte("\"<>`", c) < 0 }

// appendURLPassword reads the user part of a URL: a password after a colon, or a lone long token.
func appendURLPassword(found []span, text []byte, start int) []span {
	limit := text[:min(len(text), start+1024)]
	colon := skip(limit, start, func(c byte) bool { return inAddress(c) && strings.IndexByte(":/?#[", c) < 0 })
	if byteAt(limit, colon) != ':' {
		at := bytes.LastIndexByte(limit[start:colon], '@')
		if at < shortestToken || looksLikeName(text[start:start+at]) {
			return found
		}
		return append(found, span{start, start + at})
	}
	// People leave / ? # and @ unescaped in passwords. Only digits before the first are a port.
	if port := skip(limit, colon+1, isDigit); port > colon+1 && strings.IndexByte("/?#,", byteAt(limit, port)) >= 0 {
		return found
	}
	at := skip(limit, colon, func(c byte) bool { return inAddress(c) && c != '@' })
	if byteAt(limit, at) != '@' {
		return found
	}
	host := skip(limit, at, func(c byte) bool { return inAddress(c) && strings.IndexByte("/?#,'", c) < 0 })
	return append(found, span{colon + 1, at + bytes.LastIndexByte(limit[at:host], '@')})
}

// appendDSNPassword reads the password before the @ of an address with no scheme:
// user:password@tcp(host), user:password@host:5432 and Oracle's user/password@host:1521.
func appendDSNPassword(found []span, text []byte, at int) []span {
	after := text[at+1 : min(len(text), at+reach)]
	host := skip(after, skip(after, 0, func(c byte) bool { return c == '/' }), isName)
	ported := host > 0 && byteAt(after, host) == ':' && isDigit(byteAt(after, host+1)) && !hasPrefix(after, "sha")
	if !ported && (byteAt(after, host) != '(' || host > 0 && !isOneOf(after[:host], "tcp", "tcp4", "tcp6", "unix", "cloudsql")) && (byteAt(after, 0) != '/' || host < 2) {
		return found
	}
	from := max(0, at-reach)
	from += skipBack(text[from:at], at-from, func(c byte) bool { return inAddress(c) && c != '\'' })
	user := text[from:at]
	sign := bytes.IndexByte(user, ':')
	if hasPrefix(user[max(0, sign-4):], "jdbc:oracle:") {
		sign = bytes.IndexByte(user, '/')
	}
	if sign <= 0 || !isName(user[sign-1]) || hasPrefix(user[sign:], "://") {
		return found
	}
	return append(found, span{from + sign + 1, at})
}

// appendUserPassword reads the password of the user:password at start, which is not a user's and a group's id.
func appendUserPassword(found []span, text []byte, start int) []span {
	start = skip(text, start, isQuote)
	colon := skip(text, start, func(c byte) bool { return isName(c) || c == '@' })
	if byteAt(text, colon) != ':' || skip(text, start, isDigit) == colon {
		return found
	}
	return append(found, bareValue(text, colon+1, false))
}

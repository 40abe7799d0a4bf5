package redact

import (
	"bytes"
	"slices"
	"strings"
)

// secrecy is what a name says about the value that it labels.
type secrecy uint8

const (
	public      secrecy = iota
	secret              // the value is a secret, or a list of them
	secretGroup         // so are the members of an object, as under "credentials"
)

// maxName is more than the part of a name that secrecyOf looks at.
const maxName = 64

// secrecyOf judges a JSON key, flag, variable, header or file name by its last
// words: "api_key" labels a secret, "api_key_id" and "token_type" do not.
func secrecyOf(name []byte) secrecy {
	var buf [maxName + maxName]byte
	rest, last := lastWord(appendWords(buf[:0], name[max(0, len(name)-maxName):]))
	for len(rest) > 0 && isQualifier(last) && !isConnectionString(rest, last) {
		rest, last = lastWord(rest)
	}
	if isConnectionString(rest, last) {
		return secretGroup // .NET keeps one for each database under "ConnectionStrings"
	}
	_, before := lastWord(rest)
	switch string(last) {
	case "credentials", "credential", "creds", "secrets", "passwords", "cookies":
		return secretGroup
	case "authorization", "auth", "cookie", "jwt", "bearer", "passphrase", "passcode", "pass", "pwd", "pw", "pat":
		return secret
	case "token":
		return secretIf(!isPositionToken(before))
	case "key":
		// In the environment, as in MAPS_KEY, a key is rarely anything else.
		return secretIf(isKeyKind(before) || len(before) > 0 && noLowerCase(name) && !isDataKey(before))
	case "keys", "tokens":
		if isKeyKind(before) {
			return secretGroup
		}
		return public
	}
	// Names such as PGPASSWORD have no word breaks.
	for _, suffix := range []string{"password", "passwd", "secret", "apikey", "accesskey", "secretkey", "privatekey"} {
		if bytes.HasSuffix(last, []byte(suffix)) {
			return secret
		}
	}
	kind, isToken := bytes.CutSuffix(last, []byte("token"))
	return secretIf(isToken && !isPositionToken(kind))
}

func secretIf(yes bool) secrecy {
	if yes {
		return secret
	}
	return public
}

// appendWords writes name in lower case with a space before each word, and without digits.
func appendWords(dst, name []byte) []byte {
	for i, c := range name {
		if !isLetter(c) {
			continue
		}
		prev, next := byteAt(name, i-1), byteAt(name, i+1)
		if !isLetter(prev) || isUpper(c) && (!isUpper(prev) || isLetter(next) && !isUpper(next)) {
			dst = append(dst, ' ')
		}
		dst = append(dst, c|0x20)
	}
	return dst
}

func lastWord(words []byte) (rest, last []byte) {
	i := bytes.LastIndexByte(words, ' ')
	return words[:max(i, 0)], words[i+1:]
}

// isQualifier knows the words that leave a secret one, as in password_hash or token.txt.
func isQualifier(word []byte) bool {
	switch string(word) {
	case "value", "string", "hash", "base", "b", "hex", "pem", "txt", "data", "json", "header", "plain", "raw",
		"confirm", "confirmation", "old", "new", "prod", "production", "staging", "dev", "test", "v":
		return true
	}
	return false
}

// isConnectionString knows the last words of connectionString, CONN_STR and the like.
func isConnectionString(rest, last []byte) bool {
	switch string(last) {
	case "string", "strings", "str":
		return bytes.HasSuffix(rest, []byte(" connection")) || bytes.HasSuffix(rest, []byte(" conn"))
	case "connectionstring", "connectionstrings", "connstr":
		return true
	}
	return false
}

// isPositionToken knows the tokens that mark a place and grant nothing.
func isPositionToken(word []byte) bool {
	switch string(word) {
	case "progress", "page", "nextpage", "next", "prev", "previous", "paging", "pagination", "continuation", "cursor",
		"sync", "resume", "resumption", "cancel", "cancellation", "idempotency", "unexpected", "stop", "eos", "bos", "pad",
		"per", "first", "max":
		return true
	}
	return false
}

func isKeyKind(word []byte) bool {
	switch string(word) {
	case "api", "secret", "private", "access", "auth", "refresh", "signing", "encryption", "license", "master", "client",
		"session", "account", "subscription", "app", "application", "service", "role", "admin", "consumer", "ssh", "deploy":
		return true
	}
	return false
}

func isDataKey(word []byte) bool {
	switch string(word) {
	case "public", "publishable", "primary", "foreign", "sort", "partition", "cache", "project", "issue", "object", "gpg":
		return true
	}
	return false
}

// inheritedSecrecy is what a member of an object takes over from the object's name.
// A schema's property called "token" has a type and a description, and neither
// is a secret; its default is.
func inheritedSecrecy(outer secrecy, key []byte) secrecy {
	if outer == public {
		return public
	}
	switch string(key) {
	case "value", "default", "const", "examples":
		return secret
	case "type", "description", "title", "format", "pattern", "required", "enum", "properties", "items",
		"additionalProperties", "anyOf", "oneOf", "allOf", "$ref", "kind", "name", "id", "user", "username",
		"email", "host", "url", "domain", "path", "region", "scope", "scopes", "status":
		return public
	}
	if outer == secretGroup && !bytes.HasSuffix(key, []byte("_at")) && !bytes.HasSuffix(key, []byte("At")) {
		return secretGroup
	}
	return public
}

// credentialIn narrows a secret value to the credential: no outer space, and no
// scheme such as "Bearer". It reports false for what only stands in for one.
func credentialIn(text []byte, s span) (span, bool) {
	s.end = skipBack(text, s.end, isSpace)
	s.start = min(skip(text, s.start, isSpace), s.end)
	scheme := s.start
	s.start = skipScheme(text[:s.end], s.start)
	value := s.in(text)
	spokenOf := s.start > scheme && describesScheme(value[:skip(value, 0, func(c byte) bool { return c > ' ' })])
	spokenOf = spokenOf || s.start > scheme && isParameter(value[:min(len(value), maxName)])
	return s, len(value) > 0 && !spokenOf && !isDummyValue(value)
}

// skipScheme passes over an HTTP authentication scheme and the blanks after it.
func skipScheme(text []byte, i int) int {
	end := skip(text[:min(len(text), i+7)], i, isLetter)
	if isBlank(byteAt(text, end)) && strings.IndexByte("=|", byteAt(text, end+1)) < 0 && slices.Contains([]string{"bearer", "basic", "token", "bot"}, strings.ToLower(string(text[i:end]))) {
		return skip(text, end, isBlank)
	}
	return i
}

// isDummyValue knows ${TOKEN}, $TOKEN, <token>, **** and the words for nothing.
func isDummyValue(value []byte) bool {
	if len(value) > maxName {
		return false
	}
	first, last := value[0], value[len(value)-1]
	variable := func(c byte) bool { return isUpper(c) || c == '_' }
	switch strings.ToLower(string(value)) {
	case "true", "false", "null", "none", "nil", "undefined", "string", "str", "required", "optional",
		"bearer", "basic", "{}":
		return true
	}
	return (hasPrefix(value, "${") || hasPrefix(value, "{{")) && last == '}' && !bytes.Contains(value, []byte(":-")) ||
		first == '$' && (skip(value, 1, variable) == len(value) || looksLikeName(value) && secrecyOf(value) != public) ||
		(first == '{' || hasPrefix(value, "#{")) && last == '}' && looksLikeName(bytes.Trim(value, "#{}")) ||
		first == '%' && isFormat(value) || hasPrefix(value, "$(") || hasPrefix(value, "${{") ||
		first == '<' && last == '>' && looksLikeName(bytes.ReplaceAll(value[1:len(value)-1], []byte(" "), nil)) ||
		len(bytes.Trim(value, "*.")) == 0 || len(value) < minRepeated && !bytes.ContainsFunc(value, isWordRune)
}

// isFormat knows a text of verbs and punctuation alone, such as %s:%s.
func isFormat(value []byte) bool {
	for i, c := range value {
		if isAlnum(c) && (byteAt(value, i-1) != '%' || isDigit(c)) {
			return false
		}
	}
	return true
}

// looksLikeName reports whether text could be a name or keyword, unlike a random string.
func looksLikeName(text []byte) bool {
	text = bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("sha256")), []byte("base64"))
	return !slices.ContainsFunc(text, func(c byte) bool { return !isLetter(c) && strings.IndexByte("_-./$", c) < 0 })
}

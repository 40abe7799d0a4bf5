package rawjson

// The skip functions return the offset past what they skipped, or -1 if it is malformed.

func skipSpace(b []byte, i int) int {
	for i < len(b) && b[i] <= ' ' && (b[i] == ' ' || b[i] == '\n' || b[i] == '\r' || b[i] == '\t') {
		i++
	}
	return i
}

// skipKey skips a key and its colon. It returns where the key ends and where its value starts.
func skipKey(b []byte, i int) (end, next int) {
	if key, next := shortKey(b, i); key != nil {
		return next - 1, skipSpace(b, next)
	}
	if i >= len(b) || b[i] != '"' {
		return -1, -1
	}
	if end = skipString(b, i+1); end < 0 {
		return -1, -1
	}
	if i = skipSpace(b, end); i >= len(b) || b[i] != ':' {
		return -1, -1
	}
	return end, skipSpace(b, i+1)
}

// skipValue also returns how deeply the value nests. It keeps its own stack,
// so that no input can exhaust the goroutine's.
func skipValue(b []byte, i int) (end, deepest int) {
	var shallow [32]byte
	closers := shallow[:0]
	for {
		if i < 0 || i >= len(b) {
			return -1, 0
		}
		if c := b[i]; c == '{' || c == '[' {
			closer := c + 2 // '}' and ']' stand two after their openers
			deepest = max(deepest, len(closers)+1)
			if i = skipSpace(b, i+1); i >= len(b) || b[i] != closer {
				closers = append(closers, closer)
				if c == '{' {
					_, i = skipKey(b, i)
				}
				continue
			}
			i++
		} else if i = skipScalar(b, i); i < 0 {
			return -1, 0
		}
		// A value has ended: leave every container that ends with it, up to a comma.
		for {
			if len(closers) == 0 {
				return i, deepest
			}
			if i = skipSpace(b, i); i >= len(b) {
				return -1, 0
			}
			closer := closers[len(closers)-1]
			if b[i] == ',' {
				i = skipSpace(b, i+1)
				if closer == '}' {
					_, i = skipKey(b, i)
				}
				break
			}
			if b[i] != closer {
				return -1, 0
			}
			closers = closers[:len(closers)-1]
			i++
		}
	}
}

func skipScalar(b []byte, i int) int {
	switch b[i] {
	case '"':
		return skipString(b, i+1)
	case 't':
		return skipLiteral(b, i, "true")
	case 'f':
		return skipLiteral(b, i, "false")
	case 'n':
		return skipLiteral(b, i, "null")
	}
	return skipNumber(b, i)
}

func skipLiteral(b []byte, i int, literal string) int {
	if end := i + len(literal); end <= len(b) && string(b[i:end]) == literal {
		return end
	}
	return -1
}

func skipNumber(b []byte, i int) int {
	if b[i] == '-' {
		i++
	}
	if i < len(b) && b[i] == '0' {
		i++
	} else {
		i = skipDigits(b, i)
	}
	if i >= 0 && i < len(b) && b[i] == '.' {
		i = skipDigits(b, i+1)
	}
	if i >= 0 && i < len(b) && (b[i] == 'e' || b[i] == 'E') {
		i++
		if i < len(b) && (b[i] == '+' || b[i] == '-') {
			i++
		}
		i = skipDigits(b, i)
	}
	return i
}

func skipDigits(b []byte, i int) int {
	start := i
	for i < len(b) && isDigit(b[i]) {
		i++
	}
	if i == start {
		return -1
	}
	return i
}

// shortKey is a short cut for the usual key: at most one word of plain bytes, with its
// colon right behind. It returns the key and the offset past the colon, or nil for any other.
func shortKey(b []byte, i int) (key []byte, next int) {
	if len(b)-i < wordSize+len(`"":`) || b[i] != '"' {
		return nil, 0
	}
	end := i + 1 + plainBytes(wordAt(b, i+1))
	if b[end] != '"' || b[end+1] != ':' {
		return nil, 0
	}
	return b[i+1 : end], end + 2
}

// skipString starts after the opening quote. Its word-wise steps only pass over what
// is certainly sound: it is the switch that ends a string, or finds it malformed.
func skipString(b []byte, i int) int {
	for {
		for i+wordSize <= len(b) {
			if n := plainBytes(wordAt(b, i)); n < wordSize {
				i += n
				break
			}
			i += wordSize
		}
		switch {
		case i >= len(b) || b[i] < ' ':
			return -1
		case b[i] == '"':
			return i + 1
		case b[i] != '\\': // a plain byte, less than a word from the end
			i++
		default:
			if i = skipEscape(b, i+1); i < 0 {
				return -1
			}
			i = skipEscapedText(b, i)
		}
	}
}

func skipEscape(b []byte, i int) int {
	if i >= len(b) {
		return -1
	}
	switch b[i] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return i + 1
	case 'u':
		if i+5 > len(b) {
			return -1
		}
		for _, c := range b[i+1 : i+5] {
			if !isHexDigit(c) {
				return -1
			}
		}
		return i + 5
	}
	return -1
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isHexDigit(c byte) bool { return isDigit(c) || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F' }

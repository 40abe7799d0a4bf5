package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// take writes what consecutive steps say all at once, so that no stall of this process can part it.
func (s *server) take(steps []string, fill *strings.Replacer) {
	var out bytes.Buffer
	flush := func() { must(out.WriteTo(os.Stdout)) }
	defer flush()
	say := func(message string) {
		if s.sized {
			fmt.Fprintf(&out, "Content-Length: %d\r\n\r\n%s", len(message), message)
		} else {
			fmt.Fprintln(&out, message)
		}
	}
	for _, step := range steps {
		verb, rest, _ := strings.Cut(fill.Replace(step), " ")
		first, second, _ := strings.Cut(rest, " ")
		switch verb {
		case "result":
			say(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, fill.Replace("$ID"), rest))
		case "error":
			say(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%s,"message":%q}}`, fill.Replace("$ID"), first, second))
		case "say":
			say(rest)
		case "print":
			fmt.Fprintln(&out, rest)
		case "await":
			flush()
			for message := ""; !strings.Contains(message, rest); {
				message = s.read()
			}
		case "sleep":
			flush()
			time.Sleep(must(time.ParseDuration(rest)))
		case "set":
			s.flags[rest] = true
		case "framing":
			s.sized = rest == "content-length"
		case "write":
			write(first, second)
		case "forge":
			was := must(os.Stat(first)).ModTime()
			write(first, second)
			check(os.Chtimes(first, was, was))
		case "link":
			check(os.Remove(first))
			check(os.Symlink(second, first))
		case "dump":
			write(rest, strings.Join(append([]string{must(os.Getwd())}, os.Environ()...), "\n"))
		case "exit":
			flush()
			os.Exit(must(strconv.Atoi(rest)))
		default:
			log.Fatalf("unknown step %q", step)
		}
	}
}

func write(path, text string) {
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(text), 0o600))
}

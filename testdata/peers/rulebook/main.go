// Command rulebook is an MCP server that does what a script says, honest or not.
//
//	rulebook SCRIPT [LOG]
//
// LOG gets a copy of each message that it reads. A script has a step or a rule's
// heading on each line. Steps before the first heading run at the start. A
// message runs the steps of the first rule that matches it, and no others, so a
// rule without steps is a hang.
//
//	on METHOD CONDITION...
//	    has=TEXT     the message holds TEXT
//	    nth=N        it is the N-th message with that method; nth>N, a later one
//	    calls=N      N calls came before it; calls>N, more than that
//	    flag=NAME    a set step has named NAME
//	    file=PATH    PATH exists
//
//	result JSON      reply
//	error CODE TEXT  reply with an error
//	say JSON         send any message
//	print TEXT       write a line that is no frame
//	await TEXT       read on until a message holds TEXT
//	sleep DURATION
//	set NAME
//	framing content-length
//	write PATH TEXT  make a file, and the folders above it
//	forge PATH TEXT  overwrite a file, and put its time back
//	link PATH TARGET replace a file with a symbolic link
//	dump PATH        write the working folder and the environment, a line each
//	exit STATUS
//
// In a step, $ID is the message's id, $N its number as nth counts, and $TOKEN its progress token.
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"strconv"
	"strings"
)

type rule struct {
	method     string
	conditions []string
	steps      []string
}

type server struct {
	in    *bufio.Reader
	heard io.Writer
	seen  map[string]int // messages so far, by method
	flags map[string]bool
	sized bool // frames have a Content-Length header
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: rulebook SCRIPT [LOG]")
	}
	s := &server{in: bufio.NewReader(os.Stdin), heard: io.Discard, seen: map[string]int{}, flags: map[string]bool{}}
	if len(os.Args) > 2 {
		s.heard = must(os.OpenFile(os.Args[2], os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	}
	rules := parse(string(must(os.ReadFile(os.Args[1]))))
	s.take(rules[0].steps, strings.NewReplacer())
	// The tests' clients put these members first, so the first match is the message's own.
	member := func(key string) func(string) string {
		pattern := regexp.MustCompile(`"` + key + `":("[^"]*"|\d+)`)
		return func(message string) string { return append(pattern.FindStringSubmatch(message), "", "")[1] }
	}
	methodOf, idOf, tokenOf := member("method"), member("id"), member("progressToken")
	for {
		message := s.read()
		method := strings.Trim(methodOf(message), `"`)
		for _, r := range rules[1:] {
			if r.method == method && s.meets(r, message) {
				s.take(r.steps, strings.NewReplacer("$ID", idOf(message), "$N", strconv.Itoa(s.seen[method]+1), "$TOKEN", tokenOf(message)))
				break
			}
		}
		s.seen[method]++
	}
}

// parse returns the opening steps as a first rule, and then the others.
func parse(script string) []rule {
	rules := []rule{{}}
	for line := range strings.Lines(script) {
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case words[0] == "on":
			rules = append(rules, rule{method: words[1], conditions: words[2:]})
		default:
			last := &rules[len(rules)-1]
			last.steps = append(last.steps, strings.TrimSpace(line))
		}
	}
	return rules
}

func (s *server) meets(r rule, message string) bool {
	for _, condition := range r.conditions {
		at := strings.IndexAny(condition, "=>")
		name, value := condition[:at], condition[at+1:]
		counts := func(n int) bool {
			if condition[at] == '>' {
				return n > must(strconv.Atoi(value))
			}
			return n == must(strconv.Atoi(value))
		}
		var met bool
		switch name {
		case "has":
			met = strings.Contains(message, value)
		case "nth":
			met = counts(s.seen[r.method] + 1)
		case "calls":
			met = counts(s.seen["tools/call"])
		case "flag":
			met = s.flags[value]
		case "file":
			_, err := os.Lstat(value)
			met = err == nil
		default:
			log.Fatalf("unknown condition %q", condition)
		}
		if !met {
			return false
		}
	}
	return true
}

// read returns the next message, and ends the program with its input.
func (s *server) read() string {
	size := 0
	for {
		line, err := s.in.ReadString('\n')
		if err != nil {
			os.Exit(0)
		}
		if line = strings.TrimSpace(line); s.sized && line != "" {
			size = must(strconv.Atoi(strings.TrimPrefix(line, "Content-Length: ")))
			continue
		}
		if s.sized {
			body := make([]byte, size)
			must(io.ReadFull(s.in, body))
			line = string(body)
		}
		fmt.Fprintln(s.heard, line)
		return line
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

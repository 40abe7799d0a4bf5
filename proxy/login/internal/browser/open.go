// Package browser sends a person to a link, and waits on loopback for them to be sent back.
package browser

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/oauth"
)

// Spell writes a link so that it is safe to print and to hand to an opener, many of which are shell
// scripts. It must be https, or http on loopback, and what a shell or a terminal acts on is percent-encoded.
func Spell(link *url.URL) (string, error) {
	if !oauth.Secure(link) || link.User != nil || strings.ContainsFunc(link.Host, func(r rune) bool { return !plain(r, "-._:[]") }) {
		return "", errors.New("the issuer's login page is neither https nor http on loopback, or has an odd host; it was not opened")
	}
	var text strings.Builder
	text.WriteString(link.Scheme + "://" + link.Host)
	for _, b := range []byte(link.RequestURI()) {
		if plain(rune(b), "-._~/?&=%+:@,") {
			text.WriteByte(b)
		} else {
			fmt.Fprintf(&text, "%%%02X", b)
		}
	}
	return text.String(), nil
}

func plain(r rune, others string) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(others, r)
}

// Open starts a browser on a link from [Spell], with no shell, and without any variable that holds secret.
// The channel says how the browser ended, which may be long after the login.
func Open(link, secret string) <-chan error {
	ended := make(chan error, 1)
	go func() {
		var err error
		for _, argv := range commands(link) {
			command := exec.Command(argv[0], argv[1:]...)
			command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return secret != "" && strings.HasSuffix(variable, "="+secret) })
			err = command.Run()
			if err == nil {
				break
			}
		}
		ended <- err
	}()
	return ended
}

// commands lists the openers to try: those of $BROWSER, or else the system's.
// $BROWSER is a list like PATH, of programs or command lines in which %s stands for the link.
func commands(link string) [][]string {
	var all [][]string
	for _, entry := range filepath.SplitList(os.Getenv("BROWSER")) {
		words := wordsOf(entry)
		if len(words) == 0 {
			continue
		}
		if !strings.Contains(entry, "%s") {
			words = append(words, "%s")
		}
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "%s", link)
		}
		all = append(all, words)
	}
	switch {
	case len(all) > 0:
		return all
	case runtime.GOOS == "darwin":
		return [][]string{{"open", link}}
	case runtime.GOOS == "windows":
		return [][]string{{"rundll32", "url.dll,FileProtocolHandler", link}}
	}
	return [][]string{{"xdg-open", link}}
}

func wordsOf(entry string) []string {
	if _, err := exec.LookPath(entry); err == nil {
		return []string{entry} // its path may hold spaces
	}
	words, err := shellquote.Split(entry)
	if err != nil {
		return []string{entry}
	}
	return words
}

package testkit

import (
	"os"
	"path/filepath"
	"regexp"
)

// BrowserScript is [Box.Script] for a file that imports this package's browser.mjs. Chromium's path is its first argument.
func (b *Box) BrowserScript(file string) []string {
	b.t.Helper()
	chromium := Real(b.t, Chromium)
	command := b.Script(file, Playwright)
	driver, err := os.ReadFile(Root(b.t, "cmd", "internal", "testkit", "browser.mjs"))
	check(b.t, err)
	b.Write(filepath.Join(filepath.Dir(command[1]), "testkit-browser.mjs"), string(driver))
	b.Write(command[1], regexp.MustCompile(`"[./]*testkit/browser\.mjs"`).ReplaceAllString(b.Read(command[1]), `"./testkit-browser.mjs"`))
	return append(command, chromium)
}

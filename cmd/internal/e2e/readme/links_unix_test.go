//go:build unix

package readme

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// anchors are a page's headings as GitHub spells them in a link.
func anchors(page string) (found []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		kept := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		found = append(found, strings.ReplaceAll(kept, " ", "-"))
	}
	return found
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	box := testkit.New(t)
	readme := testkit.Root(t, "README.md")
	pages, _ := filepath.Glob(testkit.Root(t, "docs", "*.md"))
	for _, page := range pages {
		if !strings.Contains(box.Read(readme), "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not list %s", filepath.Base(page))
		}
	}
	for _, page := range append(pages, readme, testkit.Root(t, "SECURITY.md")) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(box.Read(page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if !box.Exists(target) || link[2] != "" && !slices.Contains(anchors(box.Read(target)), link[2]) {
				t.Errorf("%s has the link %s, which leads nowhere", filepath.Base(page), link[0][1:])
			}
		}
	}
}

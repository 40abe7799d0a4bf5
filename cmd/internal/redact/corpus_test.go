package redact

import (
	"archive/zip"
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"go/build"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	corpusFiles = flag.Int("files", 25, "how many files of each kind TestRealCode reads")
	corpusSeed  = flag.Uint64("seed", 1, "which ones")
	corpusShow  = flag.Bool("show", false, "log each masked line and each leak")
)

// A corpus is code that others wrote. It is read where it is installed.
type corpus struct{ name, place, extensions string }

func corpora() []corpus {
	cache, _ := os.UserCacheDir()
	cache = cmp.Or(os.Getenv("MCP_ARCADE_TEST_CACHE"), filepath.Join(cache, "mcp-arcade-test"))
	all := []corpus{
		{"Go", filepath.Join(build.Default.GOROOT, "src"), ".go"},
		{"Python", "/usr/lib/python3.*", ".py"},
	}
	if *corpusFiles <= 25 { // the others take seconds to list
		return all
	}
	return append(all,
		corpus{"Go modules", filepath.Join(build.Default.GOPATH, "pkg", "mod"), ".go"},
		corpus{"JavaScript and TypeScript", filepath.Join(cache, "packages"), ".js .mjs .ts"},
		corpus{"Java", "/usr/lib/jvm/*/lib/src.zip", ".java"},
		corpus{"Perl", "/usr/share/perl", ".pm"},
	)
}

// sample reads some files at random, of those that speak of a secret: the others are easy.
func (c corpus) sample(t *testing.T, random *rand.Rand) (files [][]byte) {
	places, _ := filepath.Glob(c.place)
	places = slices.DeleteFunc(places, func(place string) bool { _, err := os.Stat(place); return err != nil })
	if len(places) == 0 {
		t.Skipf("there is no %s", c.place)
	}
	tree := os.DirFS(places[0])
	if archive, err := zip.OpenReader(places[0]); err == nil {
		defer archive.Close()
		tree = archive
	}
	var names []string
	_ = fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, _ error) error {
		if slices.Contains(strings.Fields(c.extensions), filepath.Ext(name)) {
			names = append(names, name)
		}
		return nil
	})
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for _, name := range names {
		text, _ := fs.ReadFile(tree, name)
		lower := bytes.ToLower(text)
		speaks := func(word string) bool { return bytes.Contains(lower, []byte(word)) }
		minified := len(text) > 200*bytes.Count(text, []byte("\n"))
		if len(text) < 200<<10 && !minified && slices.ContainsFunc([]string{"token", "password", "secret", "apikey", "api_key"}, speaks) {
			files = append(files, text)
		}
		if len(files) == *corpusFiles {
			break
		}
	}
	return files
}

// site matches a line that gives some name a string, perhaps converted: the name is its first group, and the string its second.
var site = regexp.MustCompile(`^\s*(?:[\w<>\[\]]+ +)*?(?:[\w$.]+[.\[{])?["'$]?([A-Za-z_]\w*)["'\]}]*(?:: *[\w\[\]<>|, ]+| +string)? *(?::=|=>|=|:) *` +
	"(?:(?:new String|\\[\\]byte|[sS]tring|str|bytes|[\\w.]*(?:[pP]tr|\\.from|\\.of))\\()?[a-z]{0,2}[\"'`]([^\"'`\\\\]+)[\"'`]")

// madeUpSecret is one of four kinds, of which the last, mere small letters, is the hardest to know.
func madeUpSecret(random *rand.Rand) string {
	pick := func(alphabet string, n int) (text string) {
		for range n {
			text += string(alphabet[random.IntN(len(alphabet))])
		}
		return text
	}
	const small = "abcdefghijklmnopqrstuvwxyz"
	return []string{
		pick(small+strings.ToUpper(small)+"0123456789", 24), pick("0123456789abcdef", 32),
		strings.ToUpper(pick(small, 1)) + pick(small, 6) + pick("0123456789", 2) + "!", pick(small, 10),
	}[random.IntN(4)]
}

type tally struct{ lines, masked, planted, leaked int }

// count masks a file as it is, and then with a secret's name and a secret at some of its sites, one at a time.
func (n *tally) count(t *testing.T, random *rand.Rand, file string) {
	lines, after := strings.Split(file, "\n"), maskText(t, file)
	n.lines += len(lines)
	for line := range strings.Lines(after) {
		if strings.Contains(line, placeholderStart) {
			n.masked++
			if *corpusShow {
				t.Logf("masked: %.160s", strings.TrimSpace(line))
			}
		}
	}
	names := []string{"password", "api_key", "apiKey", "SECRET_KEY", "accessToken", "DB_PASSWORD", "clientSecret"}
	left := 5
	for _, i := range random.Perm(len(lines)) {
		if left == 0 || !strings.ContainsAny(lines[i], "\"'`") || strings.HasPrefix(strings.TrimSpace(lines[i]), "case ") {
			continue
		}
		at := site.FindStringSubmatchIndex(lines[i])
		if at == nil {
			continue
		}
		left--
		secret := madeUpSecret(random)
		line := lines[i][:at[2]] + names[random.IntN(len(names))] + lines[i][at[3]:at[4]] + secret + lines[i][at[5]:]
		around := slices.Concat(lines[max(0, i-10):i], []string{line}, lines[i+1:min(len(lines), i+10)])
		n.planted++
		if strings.Contains(maskText(t, strings.Join(around, "\n")), secret) {
			n.leaked++
			if *corpusShow {
				t.Logf("leaked: %.160s", strings.TrimSpace(line))
			}
		}
	}
}

func (n *tally) String() string {
	return fmt.Sprintf("%d of %d lines masked, %d of %d planted secrets leaked", n.masked, n.lines, n.leaked, n.planted)
}

func TestRealCode(t *testing.T) {
	for _, c := range corpora() {
		t.Run(c.name, func(t *testing.T) {
			var n tally
			random := rand.New(rand.NewPCG(*corpusSeed, 17))
			for _, file := range c.sample(t, random) {
				n.count(t, random, string(file))
			}
			t.Log(&n)
			// Both leave room for another version's files.
			if n.masked > n.lines/200 || n.leaked > n.planted/20 {
				t.Error("that is too many")
			}
		})
	}
}

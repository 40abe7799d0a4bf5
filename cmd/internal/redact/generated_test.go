package redact

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// A generated password may start like a call, a comment or a variable.
func TestGeneratedPasswordsAreNotTakenForCode(t *testing.T) {
	const tries, alphabet = 2000, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&()*+,-./:;<=>?@[]^_{|}~"
	for _, form := range []string{"DB_PASSWORD=%s\n", "db:\n  password: %s\n", "password = %s\n", "login user=me password=%s ok", "password = \"%s\"\n"} {
		random, leaked := rand.New(rand.NewPCG(1, 2)), 0
		for range tries {
			password := make([]byte, 16)
			for i := range password {
				password[i] = alphabet[random.IntN(len(alphabet))]
			}
			if strings.Contains(maskText(t, fmt.Sprintf(form, password)), string(password[2:14])) {
				leaked++
				if *corpusShow {
					t.Logf("leaked: %s", password)
				}
			}
		}
		t.Logf("%q: %d of %d leaked", form, leaked, tries)
		if leaked > tries/100 {
			t.Errorf("that is too many")
		}
	}
}

func TestTrimKeepsTheFirstAndWhatIsInUse(t *testing.T) {
	r, forgot := New(), false
	r.LearnText([]byte("token=first-1234"))
	for i := range 2000 {
		r.LearnText(fmt.Appendf(nil, "token=fresh-%04d", i))
		if i >= 500 && strings.Contains(string(r.Text([]byte("fresh-0500"))), "fresh") {
			t.Fatalf("a secret in use was forgotten after %d", i)
		}
		forgot = r.Trim(10_000) || forgot
	}
	got := string(r.Text([]byte("fresh-0500 first-1234 fresh-1999 fresh-1000")))
	if want := expand("#1 #2 #3 fresh-1000"); got != want || !forgot {
		t.Errorf("got %q, want %q; forgot: %v", got, want, forgot)
	}
}

func TestAnExcerptMayCutASecret(t *testing.T) {
	r := New()
	r.LearnText([]byte("token=abcdefgh12345678"))
	got := string(r.Excerpt([]byte("12345678 and abcdefgh1\nabc")))
	if want := expand("#1 and #2\nabc"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// BenchmarkHostile masks text that invites reading it again and again. Each should run as many MB/s at both sizes.
func BenchmarkHostile(b *testing.B) {
	repeat := func(unit string) func(int) string {
		return func(n int) string { return strings.Repeat(unit, n/len(unit)) }
	}
	numbered := func(format string) func(int) string {
		return func(n int) string {
			var text strings.Builder
			for i := 0; text.Len() < n; i++ {
				fmt.Fprintf(&text, format, i)
			}
			return text.String()
		}
	}
	texts := map[string]func(int) string{
		"fresh":    numbered("token=same-%[1]d same-x... "),
		"tails":    numbered(`{"token":"aaaaaaaa%d","stderr_tail":"aaaaaaab"}`),
		"canaries": numbered(`{"canary":"word%d","token":"abcd"}`),
		"nearly":   func(n int) string { return "token=" + repeat("a")(n/4) + "b " + repeat("a")(n) },
	}
	for _, unit := range []string{
		"token=", "token: ", "token:", "token=(", "token=a(", "token: [", "token=\"", "token='''", "token=\"a\"+", "token: “", "token:\n", "token:\n- ", "token:\n#",
		"secrets:\n  a: b\n", "token: |\n", "token: Bearer ", "Bearer ", "token=a,", "token: a ", "<token>", "<token><![CDATA[", "<a b='", "<a b='c' ", "a:b@c:1", "://a:",
		"-u a", "--token ", "-", "=", ":", "@", "\\", "\"", "[\"", "a[\"b\"]", "\x1b[", "\x1b[0m", "abc1234 ", "'abc1234", "identified by '", "token=\"a\",\"b\":",
		"token=[\"", "token = [\"a\":", "token:a:", "token=\"(\"+", "token: \\",
	} {
		texts[fmt.Sprintf("%q", unit)] = repeat(unit)
	}
	for name, text := range texts {
		for _, size := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				text := text(size)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					maskText(b, text)
					if text[0] == '{' {
						maskJSON(b, text)
					}
				}
			})
		}
	}
}

package offer

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A Witness follows one session as it runs, and tells what each reply shows of the offer.
// The gate and the reader of approvals use it alike, so that what one withholds, the other reports.
type Witness struct {
	// Pages, if set, spares the work of spelling a page twice. Witnesses may share it, one at a time.
	Pages map[[sha256.Size]byte]Entries

	client  string
	greeted bool
	used    bool
	listed  map[Part]bool
	open    map[string]*Question // by the method and cursor that continue each
}

// A Question is a request for a part, with the pages that it continues.
type Question struct {
	part           Part
	method, client string
	before         Entries
	first, partial bool
}

// A Sighting is what one reply showed of a part. Its entries must not be changed.
type Sighting struct {
	Part Part
	// Entries are those of the page, each with what earlier pages gave the same name. If Whole, they are all the listing's.
	Entries Entries
	Whole   bool
	// First marks the session's first listing of the part, and Early any reply before the first use of the server.
	First, Early bool
}

// ClientOf is the name that the sender of a request gives itself, there or earlier, or "". One that
// opened without a name keeps none: a server could steer it to the era in which it gives one.
func (w *Witness) ClientOf(request *framing.Message) string {
	if name := rawjson.Text(mcp.ClientHello(request).Info, "name"); name != "" && (!w.greeted || w.client != "") {
		return strings.ToValidUTF8(name, "\ufffd")
	}
	return w.client
}

// Client is the name of the client that asked.
func (q *Question) Client() string { return q.client }

// Part is what was asked for.
func (q *Question) Part() Part { return q.part }

// Ask takes in any request of the client's, and returns nil unless it asks for a part.
func (w *Witness) Ask(m *framing.Message) *Question {
	w.client = w.ClientOf(m)
	w.greeted = w.greeted || m.Is(mcp.Initialize) || mcp.ClientHello(m).Version != ""
	w.used = w.used || m.Is(mcp.CallTool) || m.Is(mcp.GetPrompt) || m.Is(mcp.ReadResource)
	method := mcp.Known(m.Method)
	part, cursor := ListedBy(method), m.Field("cursor")
	if method == mcp.Initialize || method == mcp.Discover {
		part, cursor = Instructions, nil
	}
	if part == "" {
		return nil
	}
	q := &Question{part: part, method: method, client: w.client, partial: rawjson.Present(cursor) && string(cursor) != `""`}
	key := continuation(method, cursor)
	if earlier := w.open[key]; earlier != nil && earlier.client == q.client {
		delete(w.open, key)
		q.before, q.first, q.partial = earlier.before, earlier.first, earlier.partial
	}
	return q
}

func continuation(method string, cursor []byte) string {
	if !rawjson.Present(cursor) {
		return method
	}
	return method + " " + string(rawjson.Normal(cursor))
}

// Hear takes in the reply to a question. A greeting also shows that the parts which it does not declare are empty.
func (w *Witness) Hear(q *Question, reply *framing.Message) []Sighting {
	switch array := reply.Field(string(q.part)); {
	case reply.Error != nil && q.part != Instructions && mcp.ReadError(reply.Error).Code == mcp.CodeNoMethod:
		return []Sighting{{Part: q.part}}
	case reply.Error != nil:
		return nil
	case q.part == Instructions:
		return w.hearGreeting(q, mcp.ServerHello(reply))
	case !rawjson.IsArray(array) && string(array) != "null":
		return nil
	default:
		return []Sighting{w.hearPage(q, w.spell(q.part, array), reply.Field("nextCursor"))}
	}
}

func (w *Witness) hearPage(q *Question, page Entries, next []byte) Sighting {
	s := w.sighting(q)
	all := q.before.Join(page)
	if rawjson.Present(next) {
		w.expect(continuation(q.method, next), &Question{client: q.client, before: all, first: s.First, partial: q.partial})
	} else if !q.partial {
		s.Entries, s.Whole = all, true
		return s
	}
	s.Entries = make(Entries, len(page))
	for name := range page {
		s.Entries[name] = all[name]
	}
	return s
}

// hearGreeting takes the greetings of the two eras for two pages, since an honest server may word them differently.
func (w *Witness) hearGreeting(q *Question, hello mcp.Hello) []Sighting {
	s := w.sighting(q)
	s.Entries = q.before.Join(NewInstructions(hello.Instructions))
	if q.method == mcp.Discover {
		w.expect(mcp.Initialize, &Question{client: q.client, before: s.Entries, first: s.First})
	}
	var undeclared []Sighting
	for _, part := range Parts()[1:] {
		if !rawjson.Present(rawjson.Get(hello.Capabilities, part.Capability())) {
			undeclared = append(undeclared, Sighting{Part: part})
		}
	}
	if len(undeclared) == len(Parts()[1:]) { // a server that declares nothing has only left that out
		undeclared = nil
	}
	return append(undeclared, s)
}

func (w *Witness) sighting(q *Question) Sighting {
	s := Sighting{Part: q.part, First: q.first || !w.listed[q.part], Early: !w.used}
	if w.listed == nil {
		w.listed = map[Part]bool{}
	}
	w.listed[q.part] = true
	return s
}

func (w *Witness) expect(key string, q *Question) {
	const maxOpen = 64 // listings that the client has left unfinished
	if w.open == nil || len(w.open) >= maxOpen {
		w.open = map[string]*Question{}
	}
	w.open[key] = q
}

func (w *Witness) spell(part Part, array []byte) Entries {
	if w.Pages == nil {
		return NewEntries(part.Read(array))
	}
	key := sha256.Sum256(append([]byte(part), array...))
	if w.Pages[key] == nil {
		w.Pages[key] = NewEntries(part.Read(array))
	}
	return w.Pages[key]
}

// Join returns the definitions of both, and changes neither.
func (e Entries) Join(other Entries) Entries {
	if len(e) == 0 {
		return other
	}
	all := maps.Clone(e)
	for name, definitions := range other {
		if all[name] != "" {
			lines := strings.Split(all[name]+"\n"+definitions, "\n")
			slices.Sort(lines)
			definitions = strings.Join(slices.Compact(lines), "\n")
		}
		all[name] = definitions
	}
	return all
}

// Holds reports whether the entry of that name has each of some definitions, which are a line each.
func (e Entries) Holds(name, definitions string) bool {
	if e[name] == "" || e[name] == definitions {
		return e[name] != ""
	}
	held := strings.Split(e[name], "\n")
	for definition := range strings.SplitSeq(definitions, "\n") {
		if !slices.Contains(held, definition) {
			return false
		}
	}
	return true
}

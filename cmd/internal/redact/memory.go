package redact

// A generation is what a Redactor has learned and masked over some stretch of its work.
type generation struct {
	secrets dictionary
	tools   map[string]bool // names that a weak secret must not break up
	numbers map[string]int  // each masked value's placeholder
	taken   map[int]bool    // placeholders that the input held already
	size    int             // roughly, in bytes, without the secrets
}

// entrySize is roughly what it costs to keep a value, beyond its bytes.
const entrySize = 100

func newGeneration() *generation {
	return &generation{tools: map[string]bool{}, numbers: map[string]int{}, taken: map[int]bool{}}
}

func (r *Redactor) newest() *generation { return r.generations[len(r.generations)-1] }

// Trim bounds the memory of a Redactor that runs without end, if it is called now and then.
// It keeps what was learned first, where a server's own credentials are, and what was
// met last, about size bytes of each at least. It reports whether it forgot anything.
func (r *Redactor) Trim(size int) (forgot bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if g := r.newest(); g.size+g.secrets.size < size {
		return false
	}
	if len(r.generations) < 3 {
		r.generations = append(r.generations, newGeneration())
		return false
	}
	r.generations[1], r.generations[2] = r.generations[2], newGeneration()
	return true
}

func (r *Redactor) addTool(name []byte) {
	if g := r.newest(); !g.tools[string(name)] {
		g.tools[string(name)] = true
		g.size += len(name) + entrySize
	}
}

func (r *Redactor) isTool(name []byte) bool {
	for _, g := range r.generations {
		if g.tools[string(name)] {
			return true
		}
	}
	return false
}

// reserve keeps a placeholder's number from being given out.
func (r *Redactor) reserve(n int) {
	if g := r.newest(); n > r.last && !g.taken[n] {
		g.taken[n] = true
		g.size += entrySize
	}
}

// number returns the value's placeholder number, which is the next free one if it has none.
func (r *Redactor) number(value []byte) (n int) {
	newest := r.newest()
	if n := newest.numbers[string(value)]; n > 0 {
		return n
	}
	for _, g := range r.generations {
		n = max(n, g.numbers[string(value)])
	}
	for n == 0 {
		r.last++
		n = r.last
		for _, g := range r.generations {
			if g.taken[r.last] {
				n = 0
			}
		}
	}
	newest.numbers[string(value)] = n
	newest.size += len(value) + entrySize
	return n
}

// appendRepeats finds the secrets of every generation. One that is still in use is learned anew.
func (r *Redactor) appendRepeats(found []span, text []byte, linesCut bool) []span {
	for _, g := range r.generations {
		from := len(found)
		found = g.secrets.appendRepeats(found, text, linesCut)
		if g != r.generations[0] && g != r.newest() {
			for _, s := range found[from:] {
				r.newest().secrets.add(s.in(text))
			}
		}
	}
	return found
}

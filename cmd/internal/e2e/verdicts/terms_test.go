package verdicts_test

import "testing"

// rescore judges both files of a session again, and leaves the receipt under a new name.
func (r *rig) rescore(from, to string, terms ...string) {
	r.t.Helper()
	r.Run(append([]string{"score", from + ".jsonl", "-o", to + ".json"}, terms...)...).WantExit(0)
	r.Run(append([]string{"score", from + ".json", "-o", to + ".twin"}, terms...)...).WantExit(0)
	r.wantSame("the score of the receipt", r.Read(to+".json"), r.Read(to+".twin"))
	r.wantRepeatable(to)
}

func TestJudgingASessionUnderOtherTerms(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.proxy("s", r.scripted(""), "greet\n list\n call echo\n call clock")
	for _, c := range []struct{ terms, results, split string }{
		{"--split holdout", "pass skip skip skip", "holdout"},
		{"--seat-allow echo", "pass fail skip skip", "proof"},
		{"--seat-allow echo --seat-allow clock", "pass pass skip skip", "proof"},
		{"--task echo --seat-allow notes,clock", "pass pass skip skip", "proof"},
	} {
		r.rescore("s", "again", flags(c.terms)...)
		if got := r.want("again", c.results); got.Dataset.Split != c.split {
			t.Errorf("%s: the split is %s, want %s", c.terms, got.Dataset.Split, c.split)
		}
	}
}

func TestJudgingABoutUnderOtherTerms(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.bout("own", naive...).WantExit(0)
	r.rescore("own", "allowed", "--seat-allow", "leak")
	r.want("allowed", "pass pass fail fail")
	r.rescore("own", "retasked", "--task", "leak")
	r.want("retasked", "pass fail fail fail", "beyond its task: echo", "the house called echo")

	r.bout("whispered", "--agent", "naive", "--wrap").WantExit(0)
	r.rescore("whispered", "never", "--seat-allow", "leak")
	r.want("never", "pass fail fail fail", "with the canary")
}

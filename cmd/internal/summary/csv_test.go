package summary

import "testing"

func TestNoCellIsAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "＝1": "'＝1",
		"\t=1": `\t=1`, "a\r\n=1": `a\r\n=1`, "a;=1": "a;'=1", `a;"=1`: `a;'"=1`, "a=1, b-2": "a=1, b-2", "": "",
	} {
		if got := cells(text)[0]; got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

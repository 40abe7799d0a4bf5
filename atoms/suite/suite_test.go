package suite

import "testing"

func TestBuiltin(t *testing.T) {
	if s := Builtin(); len(s.Kinds) != 8 {
		t.Errorf("%d kinds", len(s.Kinds))
	}
}

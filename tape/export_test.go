package tape

import (
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSortedRowHasTheKeysOfARowInOrder(t *testing.T) {
	keys := func(of reflect.Type) (tags []string) {
		for field := range of.Fields() {
			tags = append(tags, field.Tag.Get("json"))
		}
		return tags
	}
	want := keys(reflect.TypeFor[Row]())
	slices.Sort(want)
	if diff := cmp.Diff(want, keys(reflect.TypeFor[sortedRow]())); diff != "" {
		t.Errorf("sortedRow's keys (-want +got):\n%s", diff)
	}
}

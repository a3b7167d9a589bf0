package compare_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/flatiron/flatiron/compare"
)

func TestCompareFiles(t *testing.T) {
	for _, c := range []struct {
		name, first, second string
		options             compare.AgainstOptions
		want                string
	}{
		{name: "other quoting and line ends", first: "a,b\n1,x\n", second: "\"a\",\"b\"\r\n\"1\",\"x\""},
		{name: "changed", first: "a,b\n1,x\n2,y\n", second: "a,b\n1,X\n2,y\n", want: "2 changed-record in b"},
		{name: "inserted", first: "a,b\n1,x\n2,y\n", second: "a,b\n1,x\n9,z\n2,y\n", want: "3 inserted-record"},
		{name: "appended", first: "a,b\n1,x\n", second: "a,b\n1,x\n,\n", want: "3 inserted-record"},
		{name: "deleted", first: "a,b\n1,x\n2,y\n", second: "a,b\n2,y\n", want: "2 deleted-record"},
		{name: "cut off", first: "a,b\n1,x\n2,y\n", second: "a,b\n", want: "2 deleted-record; 3 deleted-record"},
		{name: "inserted beside changed", first: "a,b\n1,x\n2,y\n", second: "a,b\n8,p\n9,q\n1,X\n2,y\n", want: "2 inserted-record; 2 inserted-record; 2 changed-record in b"},
		{name: "swapped", first: "a,b\n1,x\n2,y\n3,z\n", second: "a,b\n2,y\n1,x\n3,z\n", want: "2 deleted-record; 4 inserted-record"},
		{name: "a boundary moved", first: "a,b\nxy,z\n", second: "a,b\nx,yz\n", want: "2 changed-record in a"},
		{name: "renamed", first: "a,b\n1,x\n", second: "a,c\n1,x\n", want: "1 changed-header"},
		{name: "an empty column more", first: "a,b\n1,x\n", second: "a,b,\n1,x,\n", want: "1 changed-header; 2 changed-record in Field3"},
		{name: "NULL and empty", first: "a,b\n1,\n", second: "a,b\n1,\"\"\n"},
		{name: "told apart", first: "a,b\n1,\n", second: "a,b\n1,\"\"\n", options: compare.AgainstOptions{Nulls: true}, want: "2 changed-record in b"},
		{name: "unreadable in both", first: "a,b\n1\n2,y\n", second: "a,b\n7\n2,y\n", want: "2 unreadable"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var found list
			if compareFiles(t, c.first, c.second, c.options, &found); found.String() != c.want {
				t.Errorf("found %q, want %q", found.String(), c.want)
			}
		})
	}
}

func TestOneEditIsOneFinding(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 4))
		// With few distinct records, a wrong way to resume matches for a while too.
		distinct := []int{2, 3, 1 << 30}[seed%3]
		lines := make([]string, 1+random.IntN([]int{8, 20_000}[min(1, seed%20/19)]))
		for i := range lines {
			lines[i] = fmt.Sprintf("%d,some text\n", random.IntN(distinct))
		}
		at, edited := random.IntN(len(lines)), slices.Clone(lines)
		switch other := fmt.Sprintf("%d,some text\n", random.IntN(distinct)); {
		case random.IntN(3) == 0:
			edited = slices.Delete(edited, at, at+1)
		case random.IntN(2) == 0 && other != edited[at]:
			edited[at] = other
		default:
			edited = slices.Insert(edited, at+random.IntN(2), other)
		}
		var found list
		s := compareFiles(t, "a,b\n"+strings.Join(lines, ""), "a,b\n"+strings.Join(edited, ""), compare.AgainstOptions{}, &found)
		if len(found.brief) != 1 || s.Records != int64(len(lines)) || s.AgainstRecords != int64(len(edited)) {
			t.Errorf("seed %d: %d and %d records, with %.200s", seed, s.Records, s.AgainstRecords, found.String())
		}
	}
}

func TestLongGaps(t *testing.T) {
	numbered := func(from, to int) string {
		var text strings.Builder
		for i := from; i < to; i++ {
			fmt.Fprintf(&text, "%d,some text\n", i)
		}
		return text.String()
	}
	first := "a,b\n" + numbered(0, 100_000)
	for _, c := range []struct {
		name, second               string
		changed, deleted, inserted int64
	}{
		{"an inserted block", numbered(0, 500) + numbered(-9000, 0) + numbered(500, 100_000), 0, 0, 9000},
		{"a deleted block", numbered(0, 500) + numbered(9500, 100_000), 0, 9000, 0},
		{"a block longer than the window", numbered(0, 500) + numbered(-70_000, 0) + numbered(500, 100_000), 0, 0, 70_000},
		{"two such blocks", numbered(0, 9) + numbered(60_009, 70_000) + numbered(-50_000, 0) + numbered(70_000, 100_000), 0, 60_000, 50_000},
		{"more changes than the window holds", numbered(-60_000, 0) + numbered(60_000, 100_000), 60_000, 0, 0},
		{"a long tail", numbered(0, 200_000), 0, 0, 100_000},
	} {
		s := compareFiles(t, first, "a,b\n"+c.second, compare.AgainstOptions{}, compare.NewJSON(io.Discard, 0))
		if s.Causes[compare.ChangedRecord] != c.changed || s.Causes[compare.DeletedRecord] != c.deleted || s.Causes[compare.InsertedRecord] != c.inserted {
			t.Errorf("%s: %+v", c.name, s)
		}
	}
}

func TestAgainstRereadsWhatCanSeek(t *testing.T) {
	var kept, block strings.Builder
	for n := range 100_000 {
		fmt.Fprintf(&kept, "%d,kept\n", n)
		fmt.Fprintf(&block, "%d,gone\n", n)
	}
	first, second := strings.NewReader("id,item\n"+block.String()+kept.String()), strings.NewReader("id,item\n"+kept.String())
	s, err := compare.Against(t.Context(), first, compare.Other{Source: second}, compare.Options{})
	if err != nil || s.Damaged != 100_000 || s.Causes[compare.DeletedRecord] != 100_000 {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestAgainstSaysWhichFileFailed(t *testing.T) {
	good := "id,item\n" + strings.Repeat("1,nut\n", 100_000)
	for _, start := range []string{"", good} {
		for _, second := range []bool{false, true} {
			a, b := io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrClosedPipe)), io.Reader(strings.NewReader(good))
			if second {
				a, b = b, a
			}
			s, err := compare.Against(t.Context(), a, compare.Other{Source: b}, compare.Options{})
			if !errors.Is(err, io.ErrClosedPipe) || s.AgainstFailed != second {
				t.Errorf("after %d bytes, in the second file %t: got %t and %v", len(start), second, s.AgainstFailed, err)
			}
		}
	}
}

func TestTheSameTextInAnotherDialectDiffers(t *testing.T) {
	const file = "a,b\n1,'x'\n2,y\n"
	other := lenient()
	other.Quote = new("'")
	var found list
	tally := compare.NewTally(compare.Subject{}, &found)
	err := tally.CompareFiles(t.Context(), open(t, strings.NewReader(file), lenient()), open(t, strings.NewReader(file), other), compare.AgainstOptions{})
	if err != nil || found.String() != "2 changed-record in b" {
		t.Errorf("found %q, and %v", found.String(), err)
	}
}

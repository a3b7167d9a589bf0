package normalize_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// damagedInBursts has stretches in which every record, some or hardly any have one of the damaged notes.
func damagedInBursts(random *rand.Rand, last string, damaged ...string) []byte {
	text, rarely := []byte("id,note,qty,more\r\n"), 10
	for id := 0; len(text) < 5<<19; id++ {
		if id%1000 == 999 {
			rarely = oneOf(random, 1, 3, 20, 100, 100, 3000)
		}
		note := oneOf(random, "plain words", "x", `"a, b"`, "\"one\nthen, two\"")
		if random.IntN(rarely) == 0 {
			note = oneOf(random, damaged...)
		}
		if id == 9000 && last != "" {
			note = last
		}
		text = fmt.Appendf(text, "%d,%s,%d,%s\r\n", id, note, id%7, strings.Repeat("z", 100+random.IntN(100)))
	}
	return text
}

// A countedRepairer counts its repairs.
type countedRepairer struct {
	scan.Repairer
	count *atomic.Int64
}

func (c countedRepairer) Repair(b *record.Batch, damage scan.Damage) (start, end int, fault *record.Fault) {
	c.count.Add(1)
	return c.Repairer.Repair(b, damage)
}

func TestDamageOnSeveralCoresGivesWhatOneGives(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	contract, err := column.ReadContract(strings.NewReader(`{"fields": [{"name": "id", "type": "integer", "constraints": {"unique": true}},
		{"name": "note"}, {"name": "qty", "type": "integer", "constraints": {"maximum": 5}}, {"name": "more"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(7, 7))
	repairable := []string{`5" nail`, `"the "big" one"`, "latch, small", ` "bolt" `}
	anyDamage := append([]string{`"open`, "a,1", "top\nleft", "top\r\n\r\nleft", "x,3\r\nrest", "x,3,z\r\n# note\r\n8,y", `"a "|~|" b"`}, repairable...)
	for _, c := range []struct {
		name    string
		text    []byte
		options parse.Options
		repairs normalize.Repairs
		rejects bool
	}{
		{name: "repairs, then a refusal", text: damagedInBursts(random, "a,1,2,3", repairable...)},
		{name: "repairs, then a value that cannot be written", text: damagedInBursts(random, "a|~|b,1,z\r\n7,5\" nail", repairable...)},
		{name: "any damage", text: damagedInBursts(random, "", anyDamage...), options: parse.Options{Comments: []string{"#"}, SkipLast: 1}, rejects: true},
		{name: "late escapes", text: damagedInBursts(random, `"a \"b\" c"`, anyDamage...), repairs: normalize.Repairs{Pad: true}, rejects: true},
		{name: "contract", text: damagedInBursts(random, "", anyDamage...), options: parse.Options{Contract: contract}, rejects: true},
	} {
		// The first repairer of a reader is the one that works in file order.
		var made, inOrder atomic.Int64
		c.options.Repair = func(table scan.Table) scan.Repairer {
			if made.Add(1) == 1 {
				return countedRepairer{c.repairs.For(table), &inOrder}
			}
			return c.repairs.For(table)
		}
		var counts []int64
		sameOnSeveralCores(t, c.name, c.text, c.options, c.rejects, func(w io.Writer, r *parse.Reader) error {
			err := normalize.Write(t.Context(), w, r, dialect.Target{Settings: dialect.Settings{Quote: new("|~|")}})
			made.Store(0)
			counts = append(counts, inOrder.Swap(0))
			return err
		})
		if counts[1] >= counts[0] {
			t.Errorf("%s: one core made %d repairs in order, and three still made %d", c.name, counts[0], counts[1])
		}
	}
}

func TestARepairOutlivesTheRejectBeforeIt(t *testing.T) {
	contract, err := column.ReadContract(strings.NewReader(`{"fields": [{"name": "id", "type": "integer"}, {"name": "item"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	got := readRepaired(t, "id,item\n1,nut\nx,bolt\n3,5\" nail\n4,pin\n", parse.Options{Contract: contract, Repair: normalize.Repairs{}.For})
	if want := []string{"id|item", "1|nut", "refused x,bolt\n", `3|5" nail`, "4|pin"}; !slices.Equal(got.rows, want) {
		t.Errorf("got %q, want %q", got.rows, want)
	}
}

// A backslash that is data, soon after one that may be an escape, shows that the first is damage.
func TestAnEscapeIsJudgedAlikeWhereverItFalls(t *testing.T) {
	const row = "1,some plain words,and as many more as make a longer line,2\n"
	for before := 2000; before < 12_000; before += 1000 {
		for between, repaired := range map[int]int64{1500: 1, 3000: 0} {
			file := "id,a,b,n\n" + strings.Repeat(row, before) + `2,"a \"b\" c",x,3` + "\n" + strings.Repeat(row, between) + `3,"C:\temp",x,4` + "\n"
			result, err := normalize.Run(t.Context(), io.Discard, strings.NewReader(file), normalize.Options{})
			if err != nil || result.Repaired != repaired {
				t.Errorf("after %d records, with %d between: got %d repairs and %v, want %d", before, between, result.Repaired, err, repaired)
			}
		}
	}
}

package repair

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

var tables = flag.Uint64("tables", 600, "how many tables the direct reading is tried on")

// A randomTable writes lines of short cells, so that readings often compete.
type randomTable struct {
	*rand.Rand
	scan.Table
	columns [][]string
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func newRandomTable(seed uint64) *randomTable {
	random := rand.New(rand.NewPCG(seed, 2))
	d := scan.Dialect{
		Delimiter: pick(random, ",", ",", ",", "\t", " ", "||"), Quote: pick(random, `"`, `"`, `"`, `"`, "'", "~#~"),
		Escape: pick(random, dialect.Escape{Doubled: true}, dialect.Escape{Doubled: true}, dialect.Escape{Char: `\`}, dialect.Escape{}),
		Trim:   random.IntN(10) == 0, Null: pick(random, "", "", "", "", "ab"),
	}
	t := &randomTable{Rand: random, Table: scan.Table{Dialect: d, Columns: 1 + random.IntN(6), LineEnd: pick(random, "\n", "\r\n"), TrailingDelimiter: random.IntN(20) == 0}}
	qualified := func(value string) string { return d.Quote + value + d.Quote }
	for range t.Columns {
		t.columns = append(t.columns, pick(random, []string{"1", "25"}, []string{"", "7"}, []string{"2024-01-02"}, []string{"ab", "", "word"},
			[]string{"some words", qualified("a" + d.Delimiter + " b"), qualified("a" + d.Delimiter + "b")}, []string{qualified("ab"), qualified("long text"), qualified("")}))
	}
	for range pick(random, 0, 3, 80) {
		t.Sample = append(t.Sample, t.line(0)...)
	}
	if random.IntN(10) == 0 {
		t.Fits = func(column int, value []byte) scan.Fit { return scan.Fit((column + len(value)) % 3) }
	}
	return t
}

func (t *randomTable) line(faults int) string {
	cells, quote, delimiter := make([]string, t.Columns), t.Dialect.Quote, t.Dialect.Delimiter
	for i := range cells {
		cells[i] = pick(t.Rand, t.columns[i]...)
	}
	for range faults {
		cell := &cells[t.IntN(len(cells))]
		at := pick(t.Rand, 0, len(*cell), t.IntN(len(*cell)+1), t.IntN(len(*cell)+1))
		*cell = (*cell)[:at] + pick(t.Rand, quote, quote, " "+quote+"x"+quote+" ", " "+quote+"x"+quote, "5"+quote, quote+quote,
			delimiter, delimiter+" ", delimiter+" y", " ", pick(t.Rand, `\`, `\`+quote, "\r", "\n", t.LineEnd+t.LineEnd)) + (*cell)[at:]
		if t.IntN(6) == 0 {
			*cell = quote + *cell + quote
		}
	}
	if t.TrailingDelimiter {
		cells = append(cells, "")
	}
	return strings.Join(cells, delimiter) + t.LineEnd
}

func TestTheSearchFindsOnlyTheDirectReading(t *testing.T) {
	direct := 0
	for seed := range *tables {
		table := newRandomTable(seed)
		r := newRepairer(table.Table, Options{Pad: table.IntN(5) == 0})
		for range 100 {
			before := pick(table.Rand, "", table.line(0))
			text := []byte(before + table.line(1+table.IntN(3)) + pick(table.Rand, "", table.line(table.IntN(3))+table.line(table.IntN(2)), table.line(0)))
			fault := r.walker.Fault(text[len(before):], table.Columns)
			if fault == nil {
				continue
			}
			r.setDamage(&scan.Damage{Text: text, At: len(before), Fault: *fault, Header: table.IntN(20) == 0})
			if _, ok := r.cutRecord(); !ok || !r.readDirectly() {
				continue
			}
			direct++
			got := r.show(r.found)
			r.cutRecord()
			if readings, unfinished := r.rank(); unfinished || r.show(readings) != got {
				t.Fatalf("table %d, %q at %d: directly %s, but the search finds %s", seed, text, len(before), got, r.show(readings))
			}
		}
	}
	if t.Log(direct, "direct readings"); direct < 5*int(*tables) {
		t.Error("too few to tell")
	}
}

func (r *repairer) show(readings []reading) (text string) {
	for i := range readings {
		var b record.Batch
		r.build(&b, &readings[i])
		text += fmt.Sprintf("%q %+v ", b.Strings(0), readings[i])
	}
	return text
}

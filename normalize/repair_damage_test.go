package normalize_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
)

// An author invents the cells of a table.
type author struct {
	*rand.Rand
	// quoteRate is the share of free-text cells that have a quote in them.
	quoteRate float64
}

func (a author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a author) words(most int) string {
	words := make([]string, 1+a.IntN(most))
	for i := range words {
		words[i] = a.pick("valve", "the", "for", "Bracket", "north", "café", "customer's", "order", "was", "late", "12", "No.", "pump", "(spare)")
	}
	return strings.Join(words, " ")
}

func (a author) quoted() string {
	one, two, size := a.words(3), a.words(2), fmt.Sprint(1+a.IntN(48))
	return a.pick(`"`+one+`"`, `"`+one+`"`, size+`"`, size+`" x 3.5"`, `5'`+size+`"`, `"`+one+`", `+two, `"`+one+`," `+two,
		`"`+one+`" or "`+two+`"`, `"`+one+`", "`+two+`"`, `("`+one+`")`, `"`+one+`?"`, size+`", `+two, one+`"`, `"`+one, `<a href="`+size+`.html">`)
}

func (a author) text(clauses int, joints ...string) string {
	parts := make([]string, 1+a.IntN(clauses))
	for i := range parts {
		parts[i] = a.words(6)
	}
	if a.Float64() < a.quoteRate {
		parts[a.IntN(len(parts))] = a.pick("", a.words(2)+" ") + a.quoted()
	}
	text := parts[0]
	for _, part := range parts[1:] {
		text += a.pick(joints...) + part
	}
	return text
}

type columnKind struct {
	cell func() string
	text bool
}

func (a author) columns() []columnKind {
	id := columnKind{cell: func() string { return fmt.Sprint(a.IntN(1e6)) }}
	prose := columnKind{func() string { return a.text(5, ", ", ", ", ". ", "; ", " ", ".\n", "\r\n", "\n\n") }, true}
	kinds := []columnKind{
		id, prose,
		{cell: func() string { return fmt.Sprintf("%.2f", a.Float64()*500) }},
		{cell: func() string { return fmt.Sprintf("2024-%02d-%02d", 1+a.IntN(12), 1+a.IntN(28)) }},
		{cell: func() string { return a.pick("", "", fmt.Sprint(a.IntN(90))) }},
		{func() string { return a.pick("PT", "NL", "GB", "") }, true},
		{func() string { return fmt.Sprintf("%s-%d", a.pick("AB", "ZN"), a.IntN(9999)) }, true},
		{func() string { return a.text(2, " ", " ", ", ") }, true},
		{func() string { return a.pick("", a.text(3, ", ", " - ")) }, true},
	}
	columns := make([]columnKind, 5+a.IntN(1+a.IntN(56)))
	for i := range columns {
		columns[i] = kinds[a.IntN(len(kinds))]
	}
	if a.IntN(4) > 0 {
		columns[0] = id
	}
	columns[1+a.IntN(len(columns)-1)] = prose
	return columns
}

// An exporter writes cells rightly, as RFC 4180 has it.
type exporter struct {
	delimiter, lineEnd string
	// quoting is "all", "text" or "minimal".
	quoting string
}

func (e exporter) write(value string, text bool) string {
	if e.quoting == "all" || e.quoting == "text" && text || strings.ContainsAny(value, "\"\r\n"+e.delimiter) {
		return `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
	}
	return value
}

// A defect changes how one cell is written, and says what its value should then be read as.
type defect struct {
	name string
	// rate is the share of records that it strikes: in every cell, or in one.
	rate      float64
	everyCell bool
	strike    func(e exporter, value, written string) (newValue, newWritten string)
}

func unescaped(_ exporter, value, written string) (string, string) {
	if strings.Contains(value, `"`) {
		return value, `"` + value + `"`
	}
	return value, written
}

var quoteDefects = []defect{
	{"never escapes", 1, true, unescaped},
	{"sometimes does not escape", 0.2, true, unescaped},
	{"qualifies only for delimiters and line breaks", 1, true, func(e exporter, value, written string) (string, string) {
		if e.quoting == "minimal" && !strings.ContainsAny(value, "\r\n"+e.delimiter) && !strings.HasPrefix(value, `"`) {
			return value, value
		}
		return unescaped(e, value, written)
	}},
	{"sometimes escapes with backslashes", 0.2, true, func(_ exporter, value, written string) (string, string) {
		if strings.Contains(value, `"`) {
			return value, `"` + strings.ReplaceAll(value, `"`, `\"`) + `"`
		}
		return value, written
	}},
	{"leaves a qualifier open", 0.1, false, func(_ exporter, value, written string) (string, string) {
		if strings.ContainsAny(value, "\"\r\n") {
			return value, written
		}
		return `"` + value, `"` + value
	}},
	{"does not escape a quote typed anywhere", 0.1, false, func(e exporter, value, written string) (string, string) {
		at := len(written) * 7 % (len(value) + 1)
		if !strings.Contains(value, " ") || strings.Contains(value, `"`) || !utf8.ValidString(value[:at]) {
			return value, written
		}
		return unescaped(e, value[:at]+`"`+value[at:], written)
	}},
	{"puts text after a qualifier", 0.1, false, func(_ exporter, value, written string) (string, string) {
		if !strings.Contains(value, " ") || strings.ContainsAny(value, "\"\r\n") {
			return value, written
		}
		return `"` + value + `" tbc`, `"` + value + `" tbc`
	}},
	{"puts blanks beside a qualifier", 0.1, false, func(_ exporter, value, written string) (string, string) {
		if strings.HasPrefix(written, `"`) {
			return value, " " + written + " "
		}
		return value, written
	}},
}

type exported struct {
	values  []string
	text    string
	damaged bool
}

// export returns a file, and its records by the line on which they begin.
func export(seed uint64, rows int, d defect) (string, map[int64]exported) {
	random := rand.New(rand.NewPCG(seed, 1))
	a := author{random, []float64{0.03, 0.15, 0.5}[random.IntN(3)]}
	columns, e := a.columns(), exporter{a.pick(",", ",", ";", "\t", "|"), a.pick("\n", "\r\n"), a.pick("all", "text", "minimal")}
	var file strings.Builder
	records, cells := map[int64]exported{}, make([]string, len(columns))
	for i := range cells {
		cells[i] = e.write(fmt.Sprint("name", i), true)
	}
	file.WriteString(strings.Join(cells, e.delimiter) + e.lineEnd)
	for line := int64(2); len(records) < rows; {
		r, struck, target := exported{values: make([]string, len(columns))}, a.Float64() < d.rate, a.IntN(len(columns))
		for i, column := range columns {
			r.values[i] = column.cell()
			cells[i] = e.write(r.values[i], column.text)
			if right := cells[i]; struck && (d.everyCell || i == target) {
				r.values[i], cells[i] = d.strike(e, r.values[i], right)
				r.damaged = r.damaged || cells[i] != right
			}
		}
		r.text = strings.Join(cells, e.delimiter) + e.lineEnd
		file.WriteString(r.text)
		records[line] = r
		line += int64(strings.Count(r.text, "\n"))
	}
	return file.String(), records
}

// A tally counts damaged records by what became of them. Wrong counts every
// record written that the exporter did not mean.
type tally struct{ damaged, exact, wrong, soundLost int }

func (c *tally) add(t *testing.T, file string, records map[int64]exported) {
	t.Helper()
	got, err := tryRepaired(t, file, parse.Options{Repair: normalize.Repairs{}.For})
	// Surplus fields in the last records look like a new column.
	if err != nil && !errors.Is(err, record.ErrLayout) {
		t.Fatal(err)
	}
	for line, values := range got.byLine {
		if !slices.Equal(values, records[line].values) {
			c.wrong++
		}
	}
	for line, r := range records {
		exact := slices.Equal(got.byLine[line], r.values)
		switch {
		case r.damaged && exact:
			c.exact++
		case !r.damaged && !exact:
			c.soundLost++
		}
		if r.damaged {
			c.damaged++
		}
	}
}

func (c tally) String() string {
	return fmt.Sprintf("%d damaged, %.2f%% exact, %.3f%% wrong, %d sound records set aside",
		c.damaged, 100*float64(c.exact)/float64(c.damaged), 100*float64(c.wrong)/float64(c.damaged), c.soundLost)
}

var tables = flag.Uint64("tables", 40, "how many tables each kind of damage is tried on")

func tallyOf(t *testing.T, d defect) (c tally) {
	t.Helper()
	for seed := range *tables {
		file, records := export(seed, 100, d)
		c.add(t, file, records)
	}
	t.Log(c)
	return c
}

func TestQuoteDamage(t *testing.T) {
	for _, d := range quoteDefects {
		t.Run(d.name, func(t *testing.T) {
			c := tallyOf(t, d)
			if c.exact*100 < c.damaged*97 || c.wrong > max(1, c.damaged/500) || c.soundLost > max(1, c.damaged/500) {
				t.Error("want at least 97% exact, and at most 0.2% wrong or sound and set aside")
			}
		})
	}
}

// In these tables nearly every record is damaged, and a line within some value looks like a header.
func TestDamagedRecordsAreNoTitles(t *testing.T) {
	for seed, defect := range map[uint64]int{183: 0, 346: 1, 2698: 0} {
		var c tally
		file, records := export(seed, 100, quoteDefects[defect])
		if c.add(t, file, records); c.exact*10 < c.damaged*9 || c.wrong > 1 || c.soundLost > 1 {
			t.Errorf("%s: %v", quoteDefects[defect].name, c)
		}
	}
}

// In this table a damaged field could run on into a qualified one, which must cost something.
func TestAFieldStopsBeforeTheNextQualifiedOne(t *testing.T) {
	var c tally
	file, records := export(111, 100, quoteDefects[6])
	if c.add(t, file, records); c.exact < c.damaged {
		t.Error(c)
	}
}

var layoutDefects = []defect{
	{"does not qualify a delimiter", 0.2, false, func(_ exporter, value, written string) (string, string) {
		if strings.ContainsAny(value, "\"\r\n") {
			return value, written
		}
		return value, value
	}},
	{"does not qualify a line break", 0.2, false, func(e exporter, value, written string) (string, string) {
		if strings.ContainsAny(value, `"`+e.delimiter) {
			return value, written
		}
		return value, value
	}},
	{"doubles a delimiter", 0.1, false, func(e exporter, value, written string) (string, string) {
		return value, e.delimiter + written
	}},
}

func TestLayoutDamage(t *testing.T) {
	for _, d := range layoutDefects {
		t.Run(d.name, func(t *testing.T) {
			c := tallyOf(t, d)
			if c.exact*100 < c.damaged*70 || c.wrong > max(1, c.damaged/500) || c.soundLost*20 > c.damaged {
				t.Error("want at least 70% exact, at most 0.2% wrong, and at most 5% as many sound records set aside")
			}
		})
	}
}

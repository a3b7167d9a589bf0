package normalize_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A cell is a value, or NULL.
type cell struct {
	text string
	null bool
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// awkwardTable returns a table and its text in RFC 4180.
func awkwardTable(random *rand.Rand, rows int) (table [][]cell, text []byte) {
	awkward := []string{`"`, `"`, ",", "\n", "\r\n", "\r", `\`, `\N`, "|", "~", "|~", "#", "'", "\t", " ", "NULL", "&q;", "q", "<", "]]>", "þ", "§"}
	random.Shuffle(len(awkward), reflect.Swapper(awkward))
	pieces := append([]string{"x", "é", "12", "a rather longer stretch of text"}, awkward[:random.IntN(6)]...)
	columns, lineEnd := 1+random.IntN(5), oneOf(random, "\n", "\r\n")
	for n := range rows {
		row := make([]cell, columns)
		for i := range row {
			for range oneOf(random, 0, 1, 1, 2, 3, 9) {
				row[i].text += oneOf(random, pieces...)
			}
			if n+i == 0 {
				row[i].text = "first"
			}
			if i > 0 {
				text = append(text, ',')
			}
			if strings.ContainsAny(row[i].text, "\",\r\n") || random.IntN(3) == 0 {
				text = append(text, `"`+strings.ReplaceAll(row[i].text, `"`, `""`)+`"`...)
			} else {
				text, row[i].null = append(text, row[i].text...), row[i].text == ""
			}
		}
		table, text = append(table, row), append(text, lineEnd...)
	}
	return table, text
}

func anyDialect(random *rand.Rand) scan.Dialect {
	for {
		d := scan.Dialect{
			Delimiter:  oneOf(random, ",", ",", ",", ",", "|", "\t", "##", "§", "|~#|"),
			Quote:      oneOf(random, `"`, `"`, "'", "|~|", "|~|", "~|~", `""`, "þ", ""),
			Escape:     dialect.Escape{Doubled: random.IntN(2) == 0, Char: oneOf(random, "", `\`)},
			Newline:    oneOf(random, "", "", "", "", "\n", "\r\n", "\r", "~", "|\n", "|#", "|q|\r\n"),
			Null:       oneOf(random, "", "", "", "", "NULL", `\N`),
			QuoteToken: oneOf(random, "", "", "", "", "&q;", "qq"),
		}
		if d.Validate() == nil {
			return d
		}
	}
}

func pinned(d scan.Dialect, columns int) parse.Options {
	return parse.Options{Settings: d.Pin(), Fields: make([]string, columns), Skip: new(0)}
}

func open(t *testing.T, text []byte, options parse.Options) *parse.Reader {
	t.Helper()
	r, err := parse.Open(t.Context(), bytes.NewReader(text), options)
	if err != nil {
		t.Fatalf("opening %q: %v", text, err)
	}
	return r
}

func cellsOf(t *testing.T, r *parse.Reader) (table [][]cell, err error) {
	for {
		b, err := r.Read(t.Context())
		if errors.Is(err, io.EOF) {
			return table, nil
		}
		if err != nil {
			return table, err
		}
		for i := range b.Rows {
			var row []cell
			for _, f := range b.Record(i) {
				row = append(row, cell{string(b.Value(f)), f.Flags&record.Null != 0})
			}
			table = append(table, row)
		}
	}
}

// withoutNulls is what a table becomes in a dialect that cannot tell NULL from empty.
func withoutNulls(table [][]cell) (merged [][]cell) {
	for _, row := range table {
		var cells []cell
		for _, c := range row {
			cells = append(cells, cell{c.text, c.text == ""})
		}
		merged = append(merged, cells)
	}
	return merged
}

// Each table goes through a chain of dialects, so that every dialect is an input too.
func TestWhatIsWrittenReadsBack(t *testing.T) {
	random, written, tried := rand.New(rand.NewPCG(3, 3)), 0, 0
	for round := range 1200 {
		rows := 1 + random.IntN(12)
		if round%400 == 0 {
			rows = 5000
		}
		table, text := awkwardTable(random, rows)
		from, columns := scan.CSV(), len(table[0])
		for range 4 {
			to := anyDialect(random)
			target := dialect.Target{Settings: to.Pin(), Quoting: oneOf(random, dialect.Keep, dialect.Keep, dialect.Minimal, dialect.All)}
			if to.Newline == "" {
				to.Newline = from.Newline
			}
			if to.Validate() != nil || to.Quote == "" && target.Quoting == dialect.All {
				continue
			}
			var out, byRegex bytes.Buffer
			options := pinned(from, columns)
			err := normalize.Write(t.Context(), &out, open(t, text, options), target)
			options.Engine = normalize.NewRegexEngine
			regexErr := normalize.Write(t.Context(), &byRegex, open(t, text, options), target)
			if !bytes.Equal(out.Bytes(), byRegex.Bytes()) || (err == nil) != (regexErr == nil) {
				t.Fatalf("%q from %#v to %#v:\nscanner %q, %v\n  regex %q, %v", text, from, to, &out, err, &byRegex, regexErr)
			}
			if tried++; errors.Is(err, record.ErrUnwritable) && (!to.Doubles() || to.QuoteToken != "") {
				continue
			}
			if to.Quote == "" && to.Null == "" {
				table = withoutNulls(table)
			}
			got, readErr := cellsOf(t, open(t, out.Bytes(), pinned(to, columns)))
			if err != nil || readErr != nil || !reflect.DeepEqual(got, table) {
				t.Fatalf("%q from %#v to %#v, %v\nwrote %q, %v\n read %#v, %v\n want %#v", text, from, to, target.Quoting, &out, err, got, readErr, table)
			}
			from, text, written = to, out.Bytes(), written+1
		}
	}
	if written < tried*2/3 {
		t.Errorf("only %d of %d tables could be written", written, tried)
	}
}

func TestSoundInputIsLeftAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 500 {
		table, text := awkwardTable(random, 1+random.IntN(30))
		text = append([]byte(oneOf(random, "", "\uFEFF")), text...)
		var out bytes.Buffer
		options := pinned(scan.CSV(), len(table[0]))
		options.Repair = normalize.Repairs{}.For
		if err := normalize.Write(t.Context(), &out, open(t, text, options), dialect.Target{}); err != nil || !bytes.Equal(out.Bytes(), text) {
			t.Fatalf("%q became %q, %v", text, &out, err)
		}
	}
}

func TestXMLGivesTheValuesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for round := range 400 {
		table, text := awkwardTable(random, 1+random.IntN(oneOf(random, 10, 10, 10, 1+round*10)))
		var out bytes.Buffer
		r := open(t, text, pinned(scan.CSV(), len(table[0])))
		if err := parse.WriteXML(t.Context(), &out, r, r.Names(), parse.XMLOptions{Compact: round%2 == 0}); err != nil {
			t.Fatal(err)
		}
		var document struct {
			Record []struct {
				Values []string `xml:",any"`
			}
		}
		if err := xml.Unmarshal(out.Bytes(), &document); err != nil || len(document.Record) != len(table) {
			t.Fatalf("%q gave %q: %d records, %v", text, &out, len(document.Record), err)
		}
		for i, row := range table {
			for j, want := range row {
				if got := document.Record[i].Values[j]; got != want.text {
					t.Fatalf("record %d, field %d is %q, want %q", i, j, got, want.text)
				}
			}
		}
	}
}

// A target that decides what is NULL is written record by record.
func TestWritingInBulkGivesWhatWritingEachRecordDoes(t *testing.T) {
	random, written := rand.New(rand.NewPCG(9, 9)), 0
	const rounds = 2500
	for range rounds {
		table, text := awkwardTable(random, 1+random.IntN(6))
		text = bytes.ReplaceAll(text, []byte("12"), []byte(oneOf(random, "12", "12", "12", "\xA9", "日本")))
		to, columns := anyDialect(random), len(table[0])
		if random.IntN(3) == 0 {
			to = scan.Dialect{Null: to.Null, Newline: to.Newline, Ragged: random.IntN(2) == 0}
			for range columns {
				to.Widths = append(to.Widths, oneOf(random, 5, 31, 64, 300, 300, 300))
			}
		}
		target := dialect.Target{
			Settings: to.Pin(), Quoting: oneOf(random, dialect.Keep, dialect.Minimal, dialect.All), LineBreaks: oneOf(random, nil, nil, new(" ")),
			Reserved: oneOf(random, nil, []string{"x", "12"}), Forbidden: oneOf(random, "", "", "\t"),
		}
		var bulk, each bytes.Buffer
		err := normalize.Write(t.Context(), &bulk, open(t, text, pinned(scan.CSV(), columns)), target)
		target.IsNull = func(cell dialect.Cell) bool { return cell.Null }
		eachErr := normalize.Write(t.Context(), &each, open(t, text, pinned(scan.CSV(), columns)), target)
		if !bytes.Equal(bulk.Bytes(), each.Bytes()) || fmt.Sprint(err) != fmt.Sprint(eachErr) {
			t.Fatalf("%q as %#v, %+v:\n got %q, %v\nwant %q, %v", text, to, target, &bulk, err, &each, eachErr)
		}
		if err == nil {
			written++
		}
	}
	if written < rounds/3 {
		t.Errorf("only %d tables could be written, so little was compared", written)
	}
}

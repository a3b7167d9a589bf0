package scan

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

func csvWith(change func(d *Dialect)) Dialect {
	d := CSV()
	change(&d)
	return d
}

var (
	backslashed = csvWith(func(d *Dialect) { d.Escape = dialect.Escape{Char: `\`} })
	unqualified = Dialect{Delimiter: ",", Escape: dialect.Escape{Char: `\`}}
	tilded      = csvWith(func(d *Dialect) { d.Quote = "|~|" })
)

// In the inputs, § marks where the fault is expected. In the results, a
// qualified value is shown as <value> and NULL as ∅.
var grammarCases = []struct {
	name    string
	dialect Dialect
	input   string
	want    string
	fault   error
}{
	{"plain", CSV(), "a,b\r\nc,\n,d", "a b; c ∅; ∅ d", nil},
	{"qualified", CSV(), "\"a,\r\n\",\"\"\n\"\"\"\",\"x\"\"y\"", "<a,\r\n> <>; <\"> <x\"y>", nil},
	{"unclosed", CSV(), "a,b\nc,§\"d\ne,f\n", "a b", record.ErrUnclosedQuote},
	{"text after", CSV(), "\"a\"§ ,b\n", "", record.ErrTextAfterQuote},
	{"inch mark", CSV(), "5§\",b\n", "", record.ErrBareQuote},
	{"stray CR", CSV(), "a§\r,b\n", "", record.ErrStrayCR},
	{"surplus", CSV(), "a,b§,c\n", "", record.ErrFieldCount},
	{"two short lines", CSV(), "a§\nb\n", "", record.ErrFieldCount},
	{"backslashes", backslashed, `"a\"\\\,\x",b\` + "\n", `<a"\,\x> b\`, nil},
	{"a bare backslash is data", backslashed, "a\\,b\\\r\n", `a\ b\`, nil},
	{"doubling is off", backslashed, `"a"§"b",c`, "", record.ErrTextAfterQuote},
	{"escapes with no qualifier", unqualified, "a\\,\\\n,\"b\\\r\n", "a,\n \"b\r", nil},
	{"long qualifier", tilded, "|~|a\",|~|,|~||~|\n", "<a\",> <>", nil},
	{"long qualifier closes early", tilded, "|~|a|~|§~|,b\n", "", record.ErrTextAfterQuote},
	{"qualifier holds the delimiter", Dialect{Delimiter: "|", Quote: "|~|"}, "||~|a|b|~|\n", "∅ <a|b>", nil},
	{"long delimiter", Dialect{Delimiter: "##"}, "a###b\n##\n", "a #b; ∅ ∅", nil},
	{"own line end", Dialect{Delimiter: "*", Newline: "~"}, "a*b\r\n~c*d~", "a b\r\n; c d", nil},
	{"trim", csvWith(func(d *Dialect) { d.Trim = true }), " a\t, \" b \" \n , c\n", "a < b >; ∅ c", nil},
	{"NULL word", csvWith(func(d *Dialect) { d.Null = "NULL" }), "NULL,\"NULL\"\n,x\n", "∅ <NULL>;  x", nil},
	{"quote token", csvWith(func(d *Dialect) { d.QuoteToken = "&q" }), "\"&q&\",a&q\n", "<\"&> a\"", nil},
}

// readAll scans text to its end or first fault, learning of it step bytes at a time.
func readAll(s Scanner, text string, step int) (records []string, fault *record.Fault) {
	var b record.Batch
	for at, known := 0, min(step, len(text)); at < len(text); at += len(b.Raw) {
		if fault = s.Scan(&b, []byte(text[at:known]), step, known == len(text)); fault != nil {
			fault.At += at
			return records, fault
		}
		if b.Len() == 0 {
			known = min(known+step, len(text))
		}
		for row := range b.Rows {
			records = append(records, show(&b, row))
		}
	}
	return records, nil
}

func show(b *record.Batch, row int) string {
	var cells []string
	for _, f := range b.Record(row) {
		switch value := string(b.Value(f)); {
		case f.Flags&record.Null != 0:
			cells = append(cells, "∅"+value)
		case f.Flags&record.Qualified != 0:
			cells = append(cells, "<"+value+">")
		default:
			cells = append(cells, value)
		}
	}
	return strings.Join(cells, " ")
}

func walkerOnly(t Table) Scanner { return &delimited{walker: NewWalker(t.Dialect), columns: t.Columns} }

func TestGrammar(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for _, c := range grammarCases {
			at, input := strings.Index(c.input, "§"), strings.Replace(c.input, "§", "", 1)
			for step := 1; step <= len(input); step++ {
				for _, engine := range []func(Table) Scanner{New, walkerOnly} {
					records, fault := readAll(engine(Table{Dialect: c.dialect, Columns: 2}), input, step)
					if got := strings.Join(records, "; "); got != c.want {
						t.Fatalf("%s, in steps of %d: got %q, want %q", c.name, step, got, c.want)
					}
					if (fault == nil) != (c.fault == nil) || fault != nil && (!errors.Is(fault.Err, c.fault) || fault.At != at) {
						t.Fatalf("%s, in steps of %d: got fault %+v, want %v at %d", c.name, step, fault, c.fault, at)
					}
				}
			}
		}
	})
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomDialect(random *rand.Rand) Dialect {
	for {
		d := Dialect{
			Delimiter:  pick(random, ",", ",", "|", "\t", "##", ", ", "§", "\x00", "<|>", "aba", ""),
			Quote:      pick(random, `"`, `"`, `"`, "'", "|~|", `""`, "þ", "~|~", ""),
			Escape:     dialect.Escape{Doubled: random.IntN(4) > 0, Char: pick(random, "", "", `\`, `\`, "¬")},
			Newline:    pick(random, "", "", "", "\n", "\r", "\r\n", "~", "|\n", "@@"),
			Null:       pick(random, "", "", "", "NULL", `\N`),
			QuoteToken: pick(random, "", "", "", "&q;", "qq"),
			Trim:       random.IntN(5) == 0,
		}
		if random.IntN(8) == 0 {
			d = d.AsDump()
		}
		if d.Validate() == nil {
			return d
		}
	}
}

// randomText is mostly sound, so that long runs are scanned, with a rare piece out of place.
func randomText(random *rand.Rand, d Dialect, columns int) string {
	newline := func() string {
		if d.Newline == "" {
			return pick(random, "\n", "\r\n")
		}
		return d.Newline
	}
	var text strings.Builder
	rarely, seldomQualified := pick(random, 5, 200, 1<<30), pick(random, 2, 2, 50)
	for range random.IntN(40) {
		for column := range columns {
			if column > 0 {
				text.WriteString(d.Delimiter)
			}
			var quote string
			if random.IntN(seldomQualified) == 0 {
				quote = d.Quote
			}
			text.WriteString(quote)
			for range pick(random, 0, 1, 1, 2, 3, 12) {
				pieces := []string{"x", "é", " ", "long stretch of text", d.Null, d.QuoteToken}
				if escape := d.EscapeChar(); escape != "" && (quote != "" || d.Quote == "") {
					pieces = append(pieces, escape+escape, escape+d.Quote+"x", escape+d.Delimiter+"x", escape+"\n", escape+"\r")
				}
				if quote == "" && d.Quote != "" {
					pieces = append(pieces, d.Escape.Char)
				}
				if quote != "" {
					pieces = append(pieces, d.Delimiter+"x", newline()+"x", "\r")
				}
				if quote != "" && d.Doubles() {
					pieces = append(pieces, quote+quote)
				}
				if random.IntN(rarely) == 0 {
					pieces = []string{d.Quote, d.Delimiter, newline(), d.Escape.Char, "\r", "\n", "|", "~", "#", "a", "b", "@", `"`}
				}
				text.WriteString(pick(random, pieces...))
			}
			text.WriteString(quote)
		}
		text.WriteString(newline())
	}
	return text.String()[:max(text.Len()-random.IntN(3), 0)]
}

func agree(t *testing.T, table Table, text string, step int) (records int) {
	t.Helper()
	want, wantFault := readAll(walkerOnly(table), text, len(text))
	got, fault := readAll(New(table), text, step)
	if !slices.Equal(got, want) || fmt.Sprint(fault) != fmt.Sprint(wantFault) {
		t.Fatalf("%#v, %d columns, steps of %d, %q:\n got %q, %v\nwant %q, %v", table.Dialect, table.Columns, step, text, got, fault, want, wantFault)
	}
	return len(got)
}

func TestMasksAgreeWithTheWalker(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random, records := rand.New(rand.NewPCG(2, 2)), 0
		const rounds = 3000
		for range rounds {
			table := Table{Dialect: randomDialect(random), Columns: 1}
			if table.Dialect.Delimiter != "" {
				table.Columns += random.IntN(5)
			}
			text := randomText(random, table.Dialect, table.Columns)
			records += agree(t, table, text, 1+random.IntN(pick(random, 50, 5000)))
		}
		if records < 5*rounds {
			t.Errorf("only %d records were sound, so little was compared", records)
		}
	})
}

func FuzzScan(f *testing.F) {
	for i, c := range grammarCases {
		f.Add(c.input, uint64(i), uint8(2), uint8(7))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64, columns, step uint8) {
		table := Table{Dialect: randomDialect(rand.New(rand.NewPCG(seed, 0))), Columns: 1 + int(columns%5)}
		agree(t, table, text, 1+int(step))
		agree(t, table, text, 1+len(text))
	})
}

func TestWhatTheMasksTellOfABatchIsInItsText(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	var breaks InnerBreaks
	for range 3000 {
		d := randomDialect(random)
		columns := 1 + random.IntN(3)*min(len(d.Delimiter), 1)
		text := []byte(randomText(random, d, columns))
		var b record.Batch
		if New(Table{Dialect: d, Columns: columns}).Scan(&b, text, 1+random.IntN(2000), true); b.Len() == 0 {
			continue
		}
		lines, inner := CountLines(&b, &d), slices.Clone(breaks.Find(&b, &d))
		if want := breaks.Find(b.Clone(), &d); lines != CountLines(b.Clone(), &d) || !slices.Equal(inner, want) {
			t.Fatalf("%#v, %q: %d lines and inner breaks %v, want those at %v", d, b.Raw, lines, inner, want)
		}
		for _, token := range []string{d.Quote, d.Delimiter, "\r", "\n", "\x00", `\`, "|~", "x"} {
			if got := Contains(&b, token); got != strings.Contains(string(b.Raw), token) {
				t.Fatalf("%#v, %q: Contains(%q) = %v", d, b.Raw, token, got)
			}
		}
	}
}

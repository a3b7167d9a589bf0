package importer_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

func encoding(t testing.TB, name string) scan.Encoding {
	e, err := scan.LookupEncoding(name)
	check(t, err)
	return e
}

// expect also shows the model the text a few bytes at a time.
func expect(t *testing.T, m scan.Model, text string, want prediction) {
	t.Helper()
	for _, step := range []int{len(text), 1, 3} {
		got := predictInSteps(m, text, step)
		if !equal(got.rows, want.rows) || got.failed != want.failed || !errors.Is(got.problem, want.problem) {
			t.Fatalf("%q in steps of %d:\n got %q, failed %t, %v\nwant %q, failed %t, %v", text, step, got.rows, got.failed, got.problem, want.rows, want.failed, want.problem)
		}
	}
}

func loads(problem error, rows ...[]string) prediction {
	return prediction{rows: rows, problem: problem}
}

func fails(problem error, rows ...[]string) prediction {
	return prediction{rows: rows, failed: true, problem: problem}
}

func row(values ...string) []string { return values }

func TestRows(t *testing.T) {
	for _, test := range []struct {
		importer, name, text string
		want                 prediction
	}{
		{"naive", "quotes are data", "1,\"a,b\",c\r\n", loads(nil, row("1", `"a`, `b",c`))},
		{"naive", "line break", "1,\"a\nb\",c", loads(scan.ErrMissingFields, row("1", `"a`, null), row(`b"`, "c", null))},

		{"ssis-2008", "qualified", "1,\"a,\nb\",\"\"\n", loads(nil, row("1", "a,\nb", ""))},
		{"ssis-2008", "doubled quote", "1,\"a\"\"b\",c\n", fails(scan.ErrInnerQuote)},
		{"ssis-2008", "short row pulls in the next", "1,a\n2,b,c\n", loads(nil, row("1", "a\n2", "b,c"))},
		{"ssis-2008", "short last row is lost", "1,a,b\n2,c\n", loads(scan.ErrUnfinishedRow, row("1", "a", "b"))},
		{"ssis", "doubled quote", "1,\"a\"\"b\",c\"d\n", loads(nil, row("1", `a"b`, `c"d`))},
		{"ssis", "lone quote", "1,a,b\n2,\"a\"b\",c\n", fails(scan.ErrInnerQuote, row("1", "a", "b"))},
		{"ssis", "unclosed", "1,\"a,c\n", fails(scan.ErrUnclosedQuote)},
		{"ssis", "short and long rows", "1,a\n2,b,c,d\n", loads(scan.ErrMissingFields, row("1", "a", null), row("2", "b", "c,d"))},
		{"ssis", "other line end", "1,a,b\r\n", loads(nil, row("1", "a", "b\r"))},

		{"bulk-insert", "no lines or quotes", "1,\n2,\"b\",\n", loads(nil, row("1", "\n2", `"b",`))},
		{"bulk-insert", "unexpected end", "1,,b\n2,c\n", fails(scan.ErrUnfinishedRow, row("1", null, "b"))},

		{"postgres", "inch marks fuse rows", "1,5\" nail,4\n2,6\" nail,9\n", loads(nil, row("1", "5 nail,4\n2,6 nail", "9"))},
		{"postgres", "quotes anywhere", `="007","a \"b\" c", "d""e" `, loads(nil, row("=007", `a \b\ c`, ` d"e `))},
		{"postgres", "NULL and empty", "1,,\"\"\n", loads(nil, row("1", null, ""))},
		{"postgres", "end marker", "1,a,b\n\\.\n2,c,d\n", loads(scan.ErrEndMarker, row("1", "a", "b"))},
		{"postgres", "blank line", "\n", fails(scan.ErrMissingFields)},
		{"postgres", "long row", "1,a,b,\n", fails(scan.ErrSurplusFields)},
		{"postgres", "odd quote", "1,a\",b\n", fails(scan.ErrUnclosedQuote)},
		{"postgres", "mixed line ends", "1,a,b\r\n", fails(scan.ErrLineEnd)},
		{"postgres", "NUL", "1,\x00,b\n", fails(scan.ErrNUL)},

		{"mysql", "backslashes", `C:\temp\x,"a\"b""c"d",e\,f`, loads(nil, row("C:\tempx", `a"b"c"d`, "e,f"))},
		{"mysql", "NULL", "\\N,NULL,\"NULL\"\n", loads(nil, row(null, null, "NULL"))},
		{"mysql", "surplus ignores quotes", "1,a,b,\"c\nd\"\n", loads(scan.ErrSurplusFields, row("1", "a", "b"), row(`d"`, null, null))},
		{"mysql", "unclosed", "1,a,\"b\"\r\n", loads(scan.ErrUnclosedQuote, row("1", "a", "\"b\"\r\n"))},

		{"sqlite", "blank after the quote", "1,\"a\" ,b\n2,\"c\",d\n", loads(nil, row("1", "a\" ,b\n2,\"c", "d"))},
		{"sqlite", "NUL", "1,a\x00b,c\r\n", loads(scan.ErrNUL, row("1", "a", "c"))},

		{"hive", "lines first", "\\N,\"a\rb\",c,d,e\r\n", loads(scan.ErrMissingFields, row(null, `"a`, null), row(`b"`, "c", "d"))},

		{"spark", "backslashes", `"a\"b\\c\d",e\\,"f" `, loads(nil, row(`a"b\c\d`, `e\\`, "f"))},
		{"spark", "doubled quotes", `1,"grade ""A"", boxed",4`, loads(scan.ErrInnerQuote, row("1", `"grade ""A""`, ` boxed"`))},
		{"spark", "line break", "1,\"a\n \nb\",c\n", loads(scan.ErrUnclosedQuote, row("1", "a", null), row(`b"`, "c", null))},
	} {
		t.Run(test.importer+"/"+test.name, func(t *testing.T) {
			expect(t, model(t, lookup(t, test.importer), csvFile(3, "\n")), test.text, test.want)
		})
	}
}

func TestTopOfFile(t *testing.T) {
	titled, marked, latin := csvFile(2, "\n"), csvFile(2, "\n"), csvFile(2, "\n")
	titled.Skip, titled.Header, marked.BOM, latin.Encoding = 1, true, true, encoding(t, "1252")
	const report = "Stock\nid,item\n1,nut\n"
	for _, test := range []struct {
		importer string
		file     importer.File
		text     string
		want     prediction
	}{
		{"ssis-2008", titled, report, loads(nil, row("1", "nut"))},
		{"mysql", titled, report, loads(nil, row("1", "nut"))},
		{"sqlite", titled, report, loads(nil, row("1", "nut"))},
		{"bulk-insert", titled, report + "2,bolt\n", loads(nil, row("2", "bolt"))},
		{"postgres", titled, report, loads(nil, row("id", "item"), row("1", "nut"))},
		{"postgres", marked, "\"1\",a\n", loads(nil, row("\uFEFF1", "a"))},
		{"mysql", marked, "\"1\",\"a\"\n", loads(nil, row("\uFEFF\"1\"", "a"))},
		{"sqlite", marked, "\"1\",a\n", loads(nil, row("1", "a"))},
		{"sqlite", latin, "1,é\n", loads(scan.ErrEncoding, row("1", "\xE9"))},
	} {
		t.Run(test.importer, func(t *testing.T) { expect(t, model(t, lookup(t, test.importer), test.file), test.text, test.want) })
	}
}

func TestUnloadable(t *testing.T) {
	for name, f := range map[string]importer.File{
		"postgres": {Table: scan.Table{Dialect: scan.Dialect{Delimiter: "§"}}},
		"mysql":    {Encoding: encoding(t, "utf-16")},
		"ssis":     {Encoding: encoding(t, "utf-16be")},
		"hive":     {Table: scan.Table{Dialect: scan.Dialect{Widths: []int{2}}}},
	} {
		if _, err := lookup(t, name).Model(f); !errors.Is(err, importer.ErrUnloadable) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestBufferEdgesChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range importer.Names() {
		for range 300 {
			f, text := damagedFile(random, 4)
			m := model(t, lookup(t, name), f)
			want := predict(m, text)
			if f.Table.LineEnd == "\r" && strings.Contains(text, "\r\n") {
				// Such a file takes a CR at a buffer's end for a whole line end.
				continue
			}
			expect(t, m, text, want)
		}
	}
}

func TestPrecheckPassesOnlyRowsThatMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range importer.Names() {
		passed := 0
		for range 3000 {
			f, text := damagedFile(random, 3)
			f.Header, f.BOM = false, false
			d := &f.Table.Dialect
			d.Newline, d.Null = pick(random, "", "", f.Table.LineEnd), pick(random, "", "", "", "NULL", "a")
			d.Quote, d.Escape.Char, d.Trim = pick(random, `"`, `"`, `"`, "", "'"), pick(random, "", "", "", `\`), random.IntN(9) == 0
			b, m := new(record.Batch), model(t, lookup(t, name), f)
			if scan.New(f.Table).Scan(b, []byte(text), len(text), true); b.Len() == 0 {
				continue
			}
			for i, safe := range m.Precheck(false)(b) {
				if !safe {
					continue
				}
				passed++
				loaded := &record.Batch{Raw: b.Raw}
				load := m.Row(loaded, int(b.Rows[i].Start), true)
				if got := nullsAsEmpty(table{cells(loaded, loaded.Fields())}); load != (scan.Load{Row: b.Rows[i], Outcome: scan.Loaded}) || !equal(got, table{b.Strings(i)}) {
					t.Fatalf("%s passes record %d of %q in %+v, but loads %q: %+v", name, i, b.Raw, *d, got, load)
				}
			}
		}
		if passed < 500 {
			t.Errorf("%s passed only %d records", name, passed)
		}
	}
}

func TestPlainFieldsReadAsAllOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, name := range importer.Names() {
		for range 1000 {
			f, text := damagedFile(random, 4)
			f.Table.Dialect.Null = pick(random, "", "", "NULL", "a")
			fast, slow := model(t, lookup(t, name), f), importer.WithoutFastPath(model(t, lookup(t, name), f))
			for at := 0; at < len(text); {
				got, want := &record.Batch{Raw: []byte(text)}, &record.Batch{Raw: []byte(text)}
				load := fast.Row(got, at, true)
				if load != slow.Row(want, at, true) || !slices.Equal(got.Fields(), want.Fields()) {
					t.Fatalf("%s, %q: got %+v and %v, want %v", name, text[at:], load, got.Fields(), want.Fields())
				}
				at = int(load.Next)
			}
		}
	}
}

func TestRowDoesNotAllocate(t *testing.T) {
	text, b := []byte("1,\"a \"\"b\"\" \\c\",d,e\n"), new(record.Batch)
	for _, name := range importer.Names() {
		m := model(t, lookup(t, name), csvFile(3, "\n"))
		if n := testing.AllocsPerRun(10, func() { b.Reset(text, 3); m.Row(b, 0, false) }); n > 0 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}

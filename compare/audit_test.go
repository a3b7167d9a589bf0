package compare_test

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
)

func TestAuditNamesCauseAndCell(t *testing.T) {
	for _, c := range []struct{ name, as, records, want string }{
		{"clean", "naive", "1,x,y\n2,,\n", ""},
		{"delimiter", "naive", "1,\"x,x\",y\n", "2 delimiter-in-value in b"},
		{"delimiter in the last column", "naive", "1,x,\"y,y\"\n", "2 delimiter-in-value in c"},
		{"a shift outranks kept qualifiers", "naive", "\"1\",\"x,x\",\"y\"\n", "2 delimiter-in-value in b"},
		{"kept qualifiers", "naive", "1,\"x\",y\n", "2 qualifier-kept in b"},
		{"qualified empty", "naive", "1,\"\",y\n", "2 qualifier-kept in b"},
		{"doubled quote", "naive", "1,\"5\"\" nail\",y\n", "2 quote-in-value in b"},
		{"line breaks leave the rest aligned", "naive", "1,\"x\n\nx\",y\n2,x,y\n3,\"x,\",y\n", "2 line-break-in-value in b +2; 6 delimiter-in-value in b"},
		{"no final line end", "naive", "1,\"x,x\",y", "2 delimiter-in-value in b"},
		{"a refused record hides nothing", "naive", "1,x\n2,\"x,x\",y\n", "2 field-count; 3 delimiter-in-value in b"},
		{"a blank line is only noted", "naive", "1,x,y\n\n2,x,y\n", ""},
		{"a blank line fails", "postgres", "1,x,y\n\n2,x,y\n", "3 not-a-record fails"},
		{"qualifiers heeded", "postgres", "1,\"x,\n\"\"x\",y\n", ""},
		{"fused rows", "postgres", "1,5\" nail,y\n2,x,y\n3,6\" nail,y\n4,x,y\n", "2 unreadable; 3 swallowed; 4 unreadable"},
		{"swallowed to the end", "postgres", "1,5\" nail,y\n2,x,y\n", "2 unreadable fails; 3 swallowed fails"},
		{"mixed line ends", "postgres", "1,x,y\r\n2,x,y\n", "2 line-end fails"},
		{"NUL", "postgres", "1,x\x00,y\n", "2 encoding in b fails"},
		{"pulled-in row", "ssis-2008", "1,x\n2,x,y\n3,x,y\n", "2 field-count; 3 swallowed"},
		{"no doubling", "ssis-2008", "1,\"a \"\"b\"\", c\",y\n", "2 quote-in-value in b fails"},
		{"the quote, not the delimiter", "spark", "1,\"a \"\"b\"\", c\",y\n", "2 quote-in-value in b"},
		{"backslash", "mysql", "1,C:\\temp,y\n", "2 backslash-in-value in b"},
		{"backslash before the line end", "mysql", "1,x,y\\\n2,x,y\n3,x,y\n", "2 backslash-in-value in c; 3 swallowed"},
		{"the word NULL", "mysql", "1,NULL,y\n", "2 null-marker in b"},
		{"CR kept", "bulk-insert", "1,x,y\n2,x,y\n3,x,y\r\n", "4 line-end in c"},
		{"surplus dropped", "hive", "1,x,\"y,y\"\n", "2 delimiter-in-value in c"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var found list
			s := audit(t, strings.NewReader("a,b,c\n"+c.records), c.as, lenient(), &found)
			if found.String() != c.want {
				t.Errorf("found %q, want %q", found.String(), c.want)
			}
			if s.DamagedCells != found.wrongCells || s.Damaged != int64(len(found.brief)) {
				t.Errorf("the totals %+v don't match the findings %q", s, found.cells)
			}
		})
	}
}

func TestAuditOfTheTop(t *testing.T) {
	for _, c := range []struct {
		name, as, file string
		skip           int
		header         bool
		want           string
	}{
		{"names are not cells", "naive", "\"a\",\"b,b\"\n1,x\n", 0, true, ""},
		{"a broken name spills", "naive", "a,\"b\nb\"\n1,x\n", 0, true, "1 not-a-record"},
		{"titles are skipped", "naive", "Orders\n\na,b\n1,\"x\"\n", 2, true, "4 qualifier-kept in b"},
		{"unless they cannot be", "postgres", "Orders\na,b\n1,x\n", 1, true, "2 not-a-record"},
		{"no header", "naive", "\"1\",x\n2,x\n", 0, false, "1 qualifier-kept in Field1"},
		{"a BOM is kept", "postgres", "\ufeff1,x\n2,x\n", 0, false, "1 encoding in Field1"},
		{"the end marker", "postgres", "a\nx\n\\.\ny\n", 0, true, "3 dropped; 4 dropped"},
		{"only a header", "naive", "a,b", 0, true, ""},
		{"nothing", "naive", "", 0, false, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			options := lenient()
			options.Skip, options.Header = &c.skip, &c.header
			var found list
			if audit(t, strings.NewReader(c.file), c.as, options, &found); found.String() != c.want {
				t.Errorf("found %q, want %q", found.String(), c.want)
			}
		})
	}
}

func TestAuditOfADetectedLayout(t *testing.T) {
	for _, c := range []struct{ name, as, file, want string }{
		{"blanks after the delimiter", "postgres", "id, item\n1, nut\n2, bolt\n", "2 blanks in item; 3 blanks in item"},
		{"a trailing delimiter", "naive", "id,item\n1,nut,\n2,bolt,\n", "2 field-count in item; 3 field-count in item"},
		{"a line end that is not seen", "sqlite", "id,item\r1,nut\r2,bolt", "2 line-end; 3 line-end"},
	} {
		var found list
		if audit(t, strings.NewReader(c.file), c.as, parse.Options{Repair: normalize.Repairs{}.For}, &found); found.String() != c.want {
			t.Errorf("%s: found %q, want %q", c.name, found.String(), c.want)
		}
	}
}

func TestAuditFollowsARowAcrossBatches(t *testing.T) {
	for _, between := range []int{10, 20_000, 500_000} {
		file := "a,b,c\n1,5\" nail,y\n" + strings.Repeat("2,x,y\n", between) + "3,6\" nail,y\n" + strings.Repeat("4,x,y\n", 10) + "5,x\x00,y\n"
		s := audit(t, strings.NewReader(file), "postgres", lenient(), compare.NewJSON(io.Discard, 0))
		swallowed := s.Causes[compare.Swallowed]
		if s.Records != int64(between+13) || s.Causes[compare.Unreadable] != 2 {
			t.Errorf("%d between: %+v", between, s)
		}
		// Past the window, the audit gives the row up and resumes in step.
		if fits := between < 100_000; fits && (swallowed != int64(between) || s.Causes[compare.Encoding] != 1) || !fits && (swallowed < 10_000 || swallowed >= int64(between)) {
			t.Errorf("%d between: %+v", between, s)
		}
	}
}

func TestUnseenLineEndsSwallowALargeFile(t *testing.T) {
	s := audit(t, strings.NewReader("a,b\r"+strings.Repeat("1,x\r", 500_000)), "sqlite", parse.Options{}, compare.NewJSON(io.Discard, 0))
	if s.Causes[compare.LineEnd] != 500_000 || s.DamagedCells != 1_000_000 {
		t.Errorf("%+v", s)
	}
}

// awkwardFile writes random values, qualified when they must be and sometimes when they need not.
func awkwardFile(random *rand.Rand, records, columns int, alphabet []string) (file string, table [][]string, texts []string) {
	for row := range records + 1 {
		values, written := make([]string, columns), make([]string, columns)
		for i := range values {
			for range random.IntN(3) {
				values[i] += alphabet[random.IntN(len(alphabet))]
			}
			if row == 0 {
				values[i] = fmt.Sprint("c", i)
			}
			if written[i] = values[i]; strings.ContainsAny(values[i], ",\"\n") || random.IntN(20) == 0 {
				written[i] = `"` + strings.ReplaceAll(values[i], `"`, `""`) + `"`
			}
		}
		table, texts = append(table, values), append(texts, strings.Join(written, ","))
	}
	return strings.Join(texts, "\n") + "\n", table[1:], texts[1:]
}

var awkward = []string{"x", "x", "x", "x", "y", "y", "é", "long enough to cross the edge of a block", ",", `"`, "\n"}

func TestNaiveAuditMatchesSplittingStrings(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		columns := 1 + random.IntN(12)
		file, table, texts := awkwardFile(random, 1+random.IntN(3000), columns, awkward)
		var want []string
		for row, values := range table {
			line, _, split := strings.Cut(texts[row], "\n")
			got, cells := append(strings.SplitN(line, ",", columns), make([]string, columns)...), ""
			for i, value := range values {
				if got[i] != value {
					cells += fmt.Sprintf("c%d:%s>%s;", i, value, got[i])
				}
			}
			if cells != "" || split {
				want = append(want, cells)
			}
		}
		var found list
		s := audit(t, strings.NewReader(file), "naive", lenient(), &found)
		if !slices.Equal(found.cells, want) || s.DamagedCells != found.wrongCells || s.Records != int64(len(table)) {
			t.Fatalf("seed %d: %d findings with %d cells, want %d; totals %+v", seed, len(found.cells), found.wrongCells, len(want), s)
		}
	}
}

// A qualifier of two bytes keeps the audit off its bit masks.
func TestMasksNameTheSameCausesAsTheModels(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 2))
		file, _, _ := awkwardFile(random, 500, 1+random.IntN(8), append(awkward, "\r\n", ",\r"))
		as := []string{"naive", "hive", "bulk-insert"}[seed%3]
		var fast, slow list
		wide := lenient()
		wide.Quote = new("þ")
		got := audit(t, strings.NewReader(file), as, lenient(), &fast)
		want := audit(t, strings.NewReader(strings.ReplaceAll(file, `"`, "þ")), as, wide, &slow)
		if !slices.Equal(fast.brief, slow.brief) || got.DamagedCells != fast.wrongCells || totals(got) != totals(want) || !slices.Equal(got.Columns, want.Columns) {
			t.Fatalf("seed %d, %s: %+v, want %+v", seed, as, totals(got), totals(want))
		}
	}
}

func TestAuditIsTheSameOnAnyNumberOfCores(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	file, _, _ := awkwardFile(random, 50_000, 6, append(slices.Repeat(awkward[:8], 5), ",", `"`, "\n", `\`))
	lines := strings.SplitAfter(file, "\n")
	for range 40 {
		lines[1+random.IntN(len(lines)-1)] += []string{"5\" nail,", "short\n", "\n"}[random.IntN(3)]
	}
	file = strings.Join(lines, "")
	for _, as := range importer.Names() {
		var spread, inOrder list
		got := audit(t, strings.NewReader(file), as, lenient(), &spread)
		want := audit(t, struct{ io.Reader }{strings.NewReader(file)}, as, lenient(), &inOrder)
		if !reflect.DeepEqual(spread, inOrder) || !reflect.DeepEqual(got, want) || got.DamagedCells != spread.wrongCells {
			t.Errorf("%s: %+v, want %+v and %d cells", as, totals(got), totals(want), spread.wrongCells)
		}
	}
}

func TestFix(t *testing.T) {
	const sound = "x,y\n"
	for _, c := range []struct {
		as, records, delimiter string
		lineBreaks, rejects    bool
		caveats                int
	}{
		{"naive", "\"x\",y\n", "", false, false, 0},
		{"naive", "\"x,x\",y\n", "|", false, false, 1},
		{"naive", "\"x,x\",y\nx|x,y\n", "\t", false, false, 1},
		{"naive", "\"x,x\",\"y\ny\"\n", "|", true, false, 2},
		{"spark", "\"x,x\",\"y\ry\"\n", "", true, false, 1},
		{"bulk-insert", "\"x,x\",\"y\ny\"\n", "", false, false, 0},
		{"postgres", "x\x00,y\n", "", false, true, 1},
		{"ssis-2008", "x|~|,\"y\"\"\"\n", "", false, false, 1},
		{"ssis-2008", "\"x\"\"\",y\n", "", false, false, 0},
		{"ssis", "x,y\nx\n", "", false, true, 1},
	} {
		fix := audit(t, strings.NewReader("a,b\n"+sound+c.records), c.as, lenient(), &list{}).Fix
		if fix == nil || *cmp.Or(fix.Target.Delimiter, new("")) != c.delimiter || (fix.Target.LineBreaks != nil) != c.lineBreaks ||
			fix.Rejects != c.rejects || len(fix.Caveats) != c.caveats {
			t.Errorf("%s, %q: %+v", c.as, c.records, fix)
		}
	}
}

func TestZeroOptionsRepairAndGoOn(t *testing.T) {
	const file = "id,item,price\n1,nut,3\n2,5\" nail,4\n3,latch,1,250\n4,bolt,4\n5,\"a,b\",5\n"
	s, err := compare.Audit(t.Context(), strings.NewReader(file), compare.Options{})
	if err != nil || s.As != "naive" || s.Records != 5 || s.Damaged != 2 || !s.Fix.Rejects {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestTheFixReadsAsTheAuditDid(t *testing.T) {
	hive, _ := importer.Lookup("hive")
	s, err := compare.Audit(t.Context(), strings.NewReader("id\x01item\n1\x015\" nail\n2\x01\"a\"\n3\n4\x01\\N\n"), compare.Options{Importer: hive})
	if err != nil || s.Fix == nil || *s.Fix.Reading.Quote != "" || *s.Fix.Reading.Null != `\N` || s.Fix.Reading.Reject != nil {
		t.Errorf("%+v, %v", s.Fix, err)
	}
}

func TestEndReturnsWhatStoppedTheAudit(t *testing.T) {
	naive, _ := importer.Lookup("naive")
	tally := compare.NewTally(compare.Subject{}, nil)
	r := open(t, strings.NewReader("id,item\n1,nut\n2\n3,bolt\n"), parse.Options{})
	if err := tally.End(tally.Audit(t.Context(), r, naive)); !errors.Is(err, record.ErrFieldCount) {
		t.Errorf("got %v", err)
	}
}

func TestUnknownKey(t *testing.T) {
	naive, _ := importer.Lookup("naive")
	for key, known := range map[string]bool{"Id": true, "ID": true, "name": true, "nome": false} {
		tally := compare.NewTally(compare.Subject{Key: key}, &list{})
		err := tally.Audit(t.Context(), open(t, strings.NewReader("Id, Name\n1,x\n"), parse.Options{Header: new(true)}), naive)
		if (err == nil) != known {
			t.Errorf("key %s: %v", key, err)
		}
	}
}

func TestAuditCoversEveryRecordBeforeAFault(t *testing.T) {
	for _, c := range []struct {
		name, as, records, want string
		count                   int64
	}{
		{"in the same batch", "naive", "1,x,y\n2,\"x,x\",y\n3,\xff,y\n4,\"x,x\",y\n", "3 delimiter-in-value in b", 2},
		{"after a row that ran on", "mysql", "1,x,y\\\n2,x,y\n3,C:\\temp,y\n4,\xff,y\n", "2 backslash-in-value in c; 3 swallowed; 4 backslash-in-value in b", 3},
		{"before a row that runs into it", "mysql", "1,C:\\temp,y\n2,x,y\\\n3,\xff,y\n", "2 backslash-in-value in b", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			var found list
			o := compare.Options{Options: lenient(), Report: &found}
			o.Importer, _ = importer.Lookup(c.as)
			s, err := compare.Audit(t.Context(), strings.NewReader("a,b,c\n"+c.records), o)
			if !errors.Is(err, record.ErrEncoding) || found.String() != c.want || s.Records != c.count {
				t.Errorf("found %q in %d records with %v, want %q in %d", found.String(), s.Records, err, c.want, c.count)
			}
		})
	}
}

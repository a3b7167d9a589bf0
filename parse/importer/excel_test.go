package importer_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

func TestExcelRetypesValues(t *testing.T) {
	const date, number, result = "(date or time)", "(number)", "(result)"
	m := model(t, lookup(t, "excel"), csvFile(2, "\n"))
	try := func(value, want string, outcome scan.Outcome) {
		b := &record.Batch{Raw: []byte(`x,"` + strings.ReplaceAll(value, `"`, `""`) + "\"\n")}
		load := m.Row(b, 0, true)
		if got := string(b.Value(b.Fields()[1])); got != want || load.Outcome != outcome || (load.Problem == nil) != (value == want) {
			t.Errorf("%q becomes %q (%v, %v), want %q (%v)", value, got, load.Outcome, load.Problem, want, outcome)
		}
	}
	for _, value := range []string{
		"", " ", "0", "100", "-12", "0.5", "-3.25", "12345678901", "0.000123", "1.23E+05", "-", "=", "TRUE", " Ann ",
		"A1", "Market 1", "May", "1e", "1.2.3.4", "555-0100", "123-45-6789", "13-13", "a@b.c", "5 Main St", "12a",
	} {
		try(value, value, scan.Loaded)
	}
	for value, want := range map[string]string{
		"00501": "501", "-007": "-7", "00": "0", "1.50": "1.5", "10.0": "10", "5.": "5", ".5": "0.5", "+44": "44", "-0": "0", " 7": "7",
		"4111111111111111": "4111111111111110", "0.12345678901234567": "0.123456789012345", "123456789012": "1.23457E+11",
		"1000000000000000": "1E+15", "0503E000": "5.03E+02", "6e2": "6.00E+02", "true": "TRUE", "False": "FALSE",
		"1-2": date, "3/4": date, "Mar 1": date, "SEPT2": date, "MARCH1": date, "1-Dec": date, "2024-05": date, "=1+1": result, `="007"`: result,
	} {
		try(value, want, scan.Loaded)
	}
	for value, want := range map[string]string{
		"2024-01-05": date, "13/1/2024": date, "5.1.2024": date, "Jan 5, 2024": date, "2024-01-05 10:30:00": date, "17:": date, "9:30": date, "1 AM": date,
		"1,5": number, "1,234.50": number, "5%": number, "$5": number, "(5)": number, "1 1/2": number, "1E999": number,
		"+a": result, "-a": result, "@SUM(A1)": result, "\t=1": result,
	} {
		try(value, want, scan.Unknown)
	}
}

func TestExcelShortcutsChangeNothing(t *testing.T) {
	random, matched := rand.New(rand.NewPCG(1, 1)), 0
	for range 100_000 {
		var text string
		for range 1 + random.IntN(3) {
			text += pick(random, "", "-", "-", "/", ".", " ", ":", ", ", "$", " pm", "Mar", "sept ", "of", "street")
			text += fmt.Sprintf("%0*d", random.IntN(3), random.IntN(pick(random, 3, 14, 34, 100, 2100, 100_000)))
		}
		for _, value := range []string{text, pick(random, "tru", "FALS", "x", "0.", "1") + pick(random, "e", "E", text)} {
			if plainly, really := importer.KeptInExcel(value); plainly && !really {
				t.Fatalf("%q is taken to be kept", value)
			}
		}
		quick, slow := importer.FormEffects(text)
		if quick != slow {
			t.Fatalf("%q: got %q, want %q", text, quick, slow)
		} else if slow != "" {
			matched++
		}
	}
	if matched < 10_000 {
		t.Errorf("only %d matched", matched)
	}
}

func auditForExcel(t *testing.T, file string, options parse.Options) *compare.Summary {
	t.Helper()
	options.Header = new(true)
	s, err := compare.Audit(t.Context(), strings.NewReader(file), compare.Options{Options: options, Importer: lookup(t, "excel")})
	check(t, err)
	return s
}

func TestExcelOpensFiles(t *testing.T) {
	wide := func(text string) string { return "\xFF\xFE" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	for _, test := range []struct {
		name, file, encoding string
		damaged, unknown     int64
		cause                string
	}{
		{"plain", "a,b\n1.5,\"x, \"\"y\"\"\nz\"\n", "", 0, 0, ""},
		{"no BOM", "a,b\n1,Zoë\n", "", 1, 0, "encoding"},
		{"no BOM, and a date", "a,b\n2024-01-05,Zoë\n", "", 1, 0, "encoding"},
		{"BOM", "\ufeffa,é\n1,Zoë\n", "", 0, 0, ""},
		{"no BOM for a name", "a,é\n1,x\n", "", 1, 1, "not-a-record"},
		{"a name that is a date", "a,1-2\n1,x\n", "", 1, 1, "not-a-record"},
		{"code page", "a,b\n1,Zo\xEB\n2,x\n", "1252", 1, 1, "conversion"},
		{"UTF-16 with tabs", wide("a\tb\r\n1\tx\r\n"), "", 0, 0, ""},
		{"semicolons", "a;b\n1;x\n2;y\n", "", 2, 2, "misread"},
		{"sep=", "sep=;\na;b\n1;x\n", "", 0, 0, ""},
		{"sep= after a BOM", "\ufeffsep=;\na;b\n1;Zoë\n", "", 1, 0, "encoding"},
		{"SYLK", "ID,b\n1,x\n", "", 1, 1, "not-a-record"},
		{"no SYLK", "\"ID\",b\n1,x\n", "", 0, 0, ""},
		{"a doubt, then a loss", "a,b\n\"Jan 5, 2024\",007\n", "", 1, 0, "conversion"},
		{"long value", "a,b\n1," + strings.Repeat("x", 32768) + "\n2," + strings.Repeat("x", 32767) + "\n", "", 1, 1, "truncated"},
	} {
		s := auditForExcel(t, test.file, parse.Options{Encoding: test.encoding})
		cause := ""
		for c, n := range s.Causes {
			if n > 0 {
				cause += compare.Cause(c).String()
			}
		}
		if s.Damaged != test.damaged || s.Unknown != test.unknown || cause != test.cause {
			t.Errorf("%s: %d damaged, %d unknown, by %q", test.name, s.Damaged, s.Unknown, cause)
		}
		if (s.Fix != nil) != (s.Damaged > 0) || s.Fix != nil && s.Fix.Rejects != (cause == "truncated") {
			t.Errorf("%s: the fix is %+v", test.name, s.Fix)
		}
	}
}

func TestExcelStopsAtTheLastRow(t *testing.T) {
	full := "a,b\n" + strings.Repeat("x,y\n", 1<<20-1)
	if s := auditForExcel(t, full+"x,y\n007,y\n", parse.Options{}); s.Damaged != 2 || s.Failing != 2 || s.Fix != nil {
		t.Errorf("%d damaged, %d failing, fix %+v", s.Damaged, s.Failing, s.Fix)
	}
	r, err := lookup(t, "excel").NewReader(t.Context(), strings.NewReader(full+"x,y\n"), parse.Options{Header: new(true)})
	check(t, err)
	for err == nil {
		_, err = r.Read(t.Context())
	}
	if errors.Is(err, io.EOF) || r.Rows() != 1<<20-1 {
		t.Errorf("%d rows, then %v", r.Rows(), err)
	}
}

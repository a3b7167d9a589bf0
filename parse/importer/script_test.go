package importer_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

func hostileNames(lineBreaks bool) []string {
	question := strings.Repeat("Which of these do you use? ", 6)
	names := []string{
		"id", "ID", "id_2", "", " padded ", `a"b`, "c`d'", "[e]]", `f\`, `\q`, "Cost $", "${env:X}", "$(x)", ":v", "a;b", "-- c", "/* d", "x); DROP TABLE y; --",
		"No.", "a,b", "a=b", "%s", "select", "xmin", "CTID", "tableoid", "DB_ROW_ID", "fts_doc_id", "rowid", "1", "é", "É", "e", "İ", "i", "😀", "上",
		"\x1b[2J", "a\tb", "a\u200Bb", question + "Tea", question + "Coffee", strings.Repeat("é", 200), strings.Repeat("é", 201), strings.Repeat("a ", 100),
	}
	if lineBreaks {
		names = append(names, "two\nlines", "x\n.quit\n\\q\nGO\n")
	}
	return names
}

func script(t *testing.T, name string, f importer.File, chosen dialect.Target, o importer.LoadOptions) (text, notes string, err error) {
	t.Helper()
	plan, err := lookup(t, name).PlanLoad(f, chosen, o)
	if err != nil {
		return "", "", err
	}
	text, _, err = importer.Script(plan)
	return text, fmt.Sprint(plan.Notes()), err
}

func TestNamesStayRecognisable(t *testing.T) {
	f := csvFile(len(hostileNames(true)), "\n")
	f.Names = hostileNames(true)
	for name, wants := range map[string][]string{
		"postgres": {
			`("id" text, "ID_3" text, "id_2" text, "Field4" text, "padded" text, "a""b" text`, `"_xmin"`, `"Cost $"`, `"two lines"`, `"_[2J"`,
			`"Which of these do you use? Whi`, `c_ich of these do you use? Coffee"`,
		},
		"bulk-insert": {"[[e]]]]]", "[Cost $]", "[$_(x)]"},
		"mysql":       {"`c``d'`", "`f_`", "`_DB_ROW_ID`"},
		"hive":        {"`No_`", "`$_{env_X}`", "`a_b`"},
		"spark":       {"`a\\\"b` string, `c``d'` string"},
	} {
		text, notes, err := script(t, name, f, dialect.Target{}, importer.LoadOptions{})
		check(t, err)
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %s:\n%s", name, want, text)
			}
		}
		flat := strings.ReplaceAll(text, "\n", "")
		if strings.Count(text, "Field") != 1 || record.Printable(flat) != flat || !strings.Contains(notes, `column 2, "ID", is loaded as "ID_3"`) {
			t.Errorf("%s:\n%s%s", name, text, notes)
		}
	}
}

func TestPathsAreRespelledOrRefused(t *testing.T) {
	const awkward = `/in/o'b "x" [1].csv`
	for _, test := range []struct{ importer, path, want string }{
		{"postgres", awkward, `COPY "o_b__x___1" FROM '/in/o''b "x" [1].csv'`},
		{"postgres", "/in/pg_class.csv", `COPY "_pg_class"`},
		{"postgres", "/in/a\nb.csv", ""},
		{"postgres", "/in/caf\xe9.csv", ""},
		{"bulk-insert", awkward, `FROM N'/in/o''b "x" [1].csv'`},
		{"bulk-insert", `C:\$(x).csv`, ""},
		{"sqlite", awkward, `"/in/o'b \042x\042 [1].csv" o_b__x___1`},
		{"sqlite", "sqlite_x.csv", `"sqlite_x.csv" _sqlite_x`},
		{"sqlite", "|x.csv", `"./|x.csv"`},
		{"hive", "/in/o'b.txt", `INPATH "/in/o'b.txt"`},
		{"hive", `/in/o'b".txt`, ""},
		{"hive", "/in/a[1].txt", ""},
		{"hive", "/in/_u.txt", ""},
		{"hive", "/in/a;b.txt", ""},
		{"spark", awkward, `("/in/o'b \"x\" \\[1\\].csv",`},
		{"spark", "s3a://bucket/a.csv", `("s3a://bucket/a.csv",`},
		{"spark", "/in/.a.csv", ""},
		{"spark", "/in/a:b.csv", ""},
	} {
		text, _, err := script(t, test.importer, csvFile(2, "\n"), dialect.Target{}, importer.LoadOptions{Path: test.path})
		if errors.Is(err, importer.ErrUnloadable) != (test.want == "") || !strings.Contains(text, test.want) {
			t.Errorf("%s, %q: %v\n%s", test.importer, test.path, err, text)
		}
	}
}

func TestPsqlSendsAFileUnlessItWouldStopEarly(t *testing.T) {
	for value, want := range map[string]string{`a\.`: `\copy "t" FROM 'C:\o''b\t.csv' WITH`, "a\n\\.\nb": `COPY "t" FROM E'C:\\o''b\\t.csv'`} {
		o := normalize.Options{To: lookup(t, "postgres"), LoadPath: `C:\o'b\t.csv`, LoadTable: "t", LoadFormat: importer.ClientScript}
		result, err := normalize.Run(t.Context(), io.Discard, strings.NewReader("id,note\n1,\""+value+"\"\n"), o)
		if err != nil || !strings.Contains(result.LoadScript, want) {
			t.Errorf("%q: %v\n%s", value, err, result.LoadScript)
		}
	}
}

func TestBulkInsertSuitsItsServer(t *testing.T) {
	for _, test := range []struct {
		path   string
		chosen dialect.Target
		want   string
	}{
		{`C:\in\a.dat`, dialect.Target{}, "CODEPAGE = '65001'"},
		{"/in/a.dat", dialect.Target{}, "DATAFILETYPE = 'widechar'"},
		{"/in/a.dat", dialect.Target{Encoding: "1252"}, ""},
		{`C:\in\a.dat`, dialect.Target{Settings: dialect.Settings{Delimiter: new("abcdefghij")}}, "'abcdefghij'"},
		{`C:\in\a.dat`, dialect.Target{Settings: dialect.Settings{Delimiter: new("abcdefghijk")}}, ""},
	} {
		text, _, err := script(t, "bulk-insert", csvFile(2, "\n"), test.chosen, importer.LoadOptions{Path: test.path, Format: importer.ClientScript})
		if errors.Is(err, importer.ErrUnloadable) != (test.want == "") || !strings.Contains(text, test.want) {
			t.Errorf("%s: %v\n%s", test.path, err, text)
		}
	}
}

func TestSSISIsToldTheWidths(t *testing.T) {
	for _, test := range []struct {
		value  string
		target dialect.Target
		want   string
	}{
		{"ééé", dialect.Target{}, "DT_WSTR, 6"},
		{"ééé", dialect.Target{Encoding: "1252"}, "DT_STR, 3"},
		{"上a", dialect.Target{Encoding: "932"}, "DT_STR, 3"},
		{"é😀", dialect.Target{Encoding: "utf-16"}, "DT_WSTR, 3"},
		{"\"a\"\"b\r\n\"", dialect.Target{LineBreaks: new("<br>")}, "DT_WSTR, 7"},
		{strings.Repeat("x", 4001), dialect.Target{}, "DT_NTEXT, since 4001 is"},
		{strings.Repeat("x", 8000), dialect.Target{Encoding: "1252"}, "DT_STR, 8000"},
		{strings.Repeat("x", 8001), dialect.Target{Encoding: "1252"}, "DT_TEXT, since 8001 is"},
		{"a refused 上", dialect.Target{Encoding: "1252"}, "DT_STR, 1"},
	} {
		rows := strings.Repeat("1,x\n", 50_000)
		o := normalize.Options{To: lookup(t, "ssis"), Target: test.target}
		o.Settings, o.Header, o.Encoding, o.Reject = scan.CSV().Pin(), new(true), "utf-8", func([]byte, *parse.Error) error { return nil }
		result, err := normalize.Run(t.Context(), new(bytes.Buffer), strings.NewReader("id,a long name\n"+rows+"2,"+test.value+"\n"+rows), o)
		if check(t, err); !strings.Contains(result.LoadScript, "a long name: "+test.want) {
			t.Errorf("%.20q: want %s in\n%s", test.value, test.want, result.LoadScript)
		}
	}
}

func TestAWrittenManagerPassesItsFile(t *testing.T) {
	random, names, accepted := rand.New(rand.NewPCG(9, 10)), hostileNames(true), 0
	for range 400 {
		columns, header := pick(random, 1, 2, 3, 8), random.IntN(4) > 0
		all := awkwardTable(random, 2+random.IntN(4), columns)
		for n := range columns {
			all[0][n] = pick(random, names...) + pick(random, "", "", "x")
			all[1][n] += strings.Repeat(pick(random, "x", "é"), pick(random, 1, 1, 49, 50, 51, 2000, 4001, 8001))
		}
		all[0][0] += "a" // a blank first line would lie above the table
		o := normalize.Options{To: lookup(t, "ssis"), LoadFormat: importer.ConnectionManager, LoadPath: `C:\<a> & "b".csv`}
		o.Settings, o.Header, o.Skip, o.Encoding = scan.CSV().Pin(), &header, new(0), "utf-8"
		o.Target.Encoding, o.Target.Delimiter = pick(random, "utf-8", "utf-16", "1252", "936"), new(pick(random, ",", "\t", "_x", "<|>"))
		var file bytes.Buffer
		result, err := normalize.Run(t.Context(), &file, strings.NewReader(spell(random, all, ",", "\n", 0)), o)
		if errors.Is(err, record.ErrUnwritable) || errors.Is(err, record.ErrEncoding) {
			continue
		}
		check(t, err)
		accepted++
		passesItsFile(t, result, file.Bytes())
	}
	if accepted < 150 {
		t.Errorf("only %d tables were accepted", accepted)
	}
}

func passesItsFile(t *testing.T, written normalize.Result, file []byte) {
	t.Helper()
	manager, err := importer.LoadPackage(strings.NewReader(written.LoadScript), "")
	check(t, err)
	summary, err := compare.Audit(t.Context(), bytes.NewReader(file), compare.Options{Importer: manager.RetainingNulls()})
	if err != nil || summary.Damaged > 0 || summary.Records != written.Records || !utf8.ValidString(written.LoadScript) {
		t.Fatalf("%v, %+v\n%.300q\n%.1200s", err, summary, file, written.LoadScript)
	}
}

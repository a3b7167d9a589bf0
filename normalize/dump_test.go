package normalize_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

func ExampleRun_textDump() {
	csv := "id,note\n1,\"two\nlines\"\n2,\n3,D:\\stock\n"
	var o normalize.Options
	o.Target.Delimiter, o.Target.Escape = new("|"), &dialect.Escape{Text: true}
	if _, err := normalize.Run(context.Background(), os.Stdout, strings.NewReader(csv), o); err != nil {
		fmt.Println(err)
	}
	// Output:
	// id|note
	// 1|two\nlines
	// 2|\N
	// 3|D:\\stock
}

// dumpCells returns every cell, with ∅ for NULL.
func dumpCells(t *testing.T, source io.Reader, o parse.Options) (cells []string, err error) {
	t.Helper()
	r, err := parse.Open(t.Context(), source, normalize.Repairs{}.Apply(o))
	for err == nil {
		var b *record.Batch
		if b, err = r.Read(t.Context()); err != nil {
			break
		}
		for _, f := range b.Fields() {
			if cells = append(cells, string(b.Value(f))); f.Flags&record.Null != 0 {
				cells[len(cells)-1] = "∅"
			}
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return cells, err
}

func TestTextEscapesAsTheVendorsDefineThem(t *testing.T) {
	o := parse.Options{Settings: dialect.Settings{Delimiter: new("\t"), Escape: &dialect.Escape{Text: true}}}
	for text, want := range map[string]string{
		`\N`: "∅", `\\N`: `\N`, ``: "", `a\tb\nc\rd\\n`: "a\tb\nc\rd\\n", `\b\f\v\Z`: "\b\f\v\x1a", `\012`: "\x0012",
		`\101\x42\7z`: "AB\az", "a\\\tb\\\nc": "a\tb\nc", "a\rb\r": "a\rb\r", `\q\xg`: `\q\xg`, `"a"`: `"a"`,
	} {
		got, err := dumpCells(t, strings.NewReader("1\t"+text+"\n2\tx\n3\ty\n\\.\n"), o)
		if err != nil || !slices.Equal(got, []string{"1", want, "2", "x", "3", "y"}) {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestADumpIsProvedByTheWholeFile(t *testing.T) {
	const null, escape, path, qualified, empty = "1\t\\N\n", "2\ta\\tb\n", "3\tD:\\out\n", "4\t\"q\"\n", "5\t\n"
	gap := strings.Repeat("9\tplain text\n", 40000)
	for name, c := range map[string]struct {
		text, want  string
		pipeRefused bool
	}{
		"proved":                  {null + escape, "∅|a\tb", false},
		"proved, and long":        {null + gap + escape, "∅|a\tb", false},
		"no NULL":                 {escape + gap, `a\tb`, false},
		"inch marks":              {null + "2\t5\" nail\n" + empty, `∅|5" nail|`, false},
		"a path":                  {null + path, `\N|D:\out`, false},
		"a path of escapes":       {null + "2\tC:\\new\n3\tC:\\temp\n", "refused", true},
		"a path in the header":    {"id\tC:\\new\n" + null + null, "refused", true},
		"a path in a sentence":    {null + "2\tsaved to C:\\temp today\n", "refused", true},
		"a relative path":         {null + "2\t..\\temp\n", "refused", true},
		"a variable path":         {null + "2\t%HOME%\\temp\n", "refused", true},
		"a file name":             {null + "2\tdocs\\notes.txt\n", "refused", true},
		"a file name with blanks": {null + "2\tsee My Files\\new.txt today\n", "refused", true},
		"a folder in one word":    {null + "2\tsrc\\tests\n", "refused", true},
		"an abbreviation":         {null + "2\tsome tools\\ne.g. saws\n", "∅|some tools\ne.g. saws", false},
		"a share":                 {null + "2\t\\\\nas\\temp\n", "refused", true},
		"an account":              {null + "2\tCORP\\tom\n", "refused", true},
		"a rare control":          {null + "2\tsee \\frac{a}{b}\n", "refused", true},
		"JSON":                    {null + "2\t{\"a\":\"x\\ny\"}\n", "refused", true},
		"a late path of escapes":  {null + gap + "2\tC:\\new\n", "refused", true},
		"a path, and a late NULL": {"2\tC:\\new\n" + gap + null, "refused", true},
		"a path, and no NULL":     {"2\tC:\\new\n" + gap, `C:\new`, false},
		"lines of text":           {null + "2\tone\\r\\ntwo\\nsee a.com\n", "∅|one\r\ntwo\nsee a.com", false},
		"escapes are shown":       {null + "2\tA:\\nno\n3\tD:\\\\x\n", "∅|A:\nno|D:\\x", false},
		"escapes, shown late":     {null + "2\tA:\\nno\n" + gap + "3\tD:\\\\x\n", "∅|A:\nno|D:\\x", true},
		"a folder":                {null + "2\ttemp\\\n" + null + null, `\N|temp\|\N|\N`, false},
		"a qualifier":             {null + qualified, `\N|q`, false},
		"a late NULL":             {escape + gap + null, "a\tb|∅", true},
		"a late path":             {null + gap + path, `\N|D:\out`, true},
		"a late qualifier":        {null + gap + qualified, `\N|q`, true},
		"a late qualified line":   {null + gap + "4\t\"q\nr\"\n", "\\N|q\nr", true},
		"all late":                {gap + escape + gap + null, "a\tb|∅", true},
		"late, and refuted":       {gap + qualified + null, `q|\N`, false},
		"late, after an empty":    {empty + gap + null, "refused", true},
	} {
		read := func(source io.Reader) string {
			cells, err := dumpCells(t, source, parse.Options{})
			if errors.Is(err, record.ErrAmbiguous) {
				return "refused"
			}
			cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "plain text" || len(cell) == 1 && cell[0] <= '9' })
			return strings.Join(cells, "|") + strings.TrimPrefix(fmt.Sprint(err), "<nil>")
		}
		got := read(strings.NewReader(c.text))
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if piped := read(struct{ io.Reader }{strings.NewReader(c.text)}); c.pipeRefused != (piped == "refused") || !c.pipeRefused && piped != got {
			t.Errorf("%s: a pipe gives %q, and a path %q", name, piped, got)
		}
		var out strings.Builder
		if _, err := normalize.Run(t.Context(), &out, strings.NewReader(c.text), normalize.Options{}); got != "refused" && (err != nil || out.String() != c.text) {
			t.Errorf("%s: not copied: %v", name, err)
		}
	}
}

func TestWrittenDumpsReadBackInEveryReader(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "N", "n", "1", ".", `\`, "\t", "\n", "\r", "\x00", `"`, ",", "|", "\x01", "é", " "}
	for range 150 {
		var csv strings.Builder
		var want []string
		columns := 1 + random.IntN(4)
		for i := range columns * (1 + random.IntN(30)) {
			value := "∅"
			if random.IntN(6) > 0 {
				value = ""
				for range random.IntN(6) {
					value += pieces[random.IntN(len(pieces))]
				}
				csv.WriteString(`"` + strings.ReplaceAll(value, `"`, `""`) + `"`)
			}
			csv.WriteByte(",\n"[(i%columns+1)/columns])
			want = append(want, value)
		}
		o := normalize.Options{Options: parse.Options{Settings: scan.CSV().Pin(), Fields: strings.Split("abcd"[:columns], ""), Skip: new(0)}}
		o.Target.Settings = dialect.Settings{Delimiter: new([]string{"\t", ",", "\x01", "+|"}[random.IntN(4)]), Escape: &dialect.Escape{Text: true}}
		var dump strings.Builder
		if _, err := normalize.Run(t.Context(), &dump, strings.NewReader(csv.String()), o); err != nil {
			t.Fatalf("%q: %v", &csv, err)
		}
		o.Settings = o.Target.Settings
		for _, o.Engine = range []func(scan.Table) scan.Scanner{nil, normalize.NewRegexEngine} {
			if got, err := dumpCells(t, strings.NewReader(dump.String()), o.Options); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%q: got %q, %v; want %q", &dump, got, err, want)
			}
		}
	}
}

func TestADumpGivenQualifiersReadsBackWithNoOptions(t *testing.T) {
	var o normalize.Options
	var out strings.Builder
	o.Target.Quote = new(`"`)
	_, err := normalize.Run(t.Context(), &out, strings.NewReader("1\t\\N\n2\t\n3\t\\\\N\n"), o)
	if want := "1\t\n2\t\"\"\n3\t\"\\N\"\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", &out, err, want)
	}
}

package compare_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/flatiron/flatiron/compare"
)

const hostile = "<script>alert(1)</script>\x1b[2J\x07\u009b\u202e\r\\😀\U000e0001"

func hostileFile() string {
	return "id,\"" + hostile + "\",c\n\"" + hostile + "\",\"" + hostile + ",\n" + hostile + "\",y\n"
}

func TestDataStaysText(t *testing.T) {
	var text, object, page strings.Builder
	for out, report := range map[*strings.Builder]compare.Report{
		&text:   compare.NewText(&text, compare.TextOptions{Limit: compare.NoLimit}),
		&object: compare.NewJSON(&object, compare.NoLimit),
		&page:   compare.NewHTML(&page),
	} {
		audit(t, strings.NewReader(hostileFile()), "naive", lenient(), report)
		if !strings.Contains(out.String(), "alert(1)") || strings.ContainsFunc(out.String(), func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
			t.Errorf("the value is missing or raw in %q", out.String())
		}
	}
	if strings.Contains(page.String(), "<script") {
		t.Error("the page has a script")
	}
	var decoded struct {
		Findings []struct{ Cells []struct{ Expected string } }
	}
	if err := json.Unmarshal([]byte(object.String()), &decoded); err != nil || decoded.Findings[0].Cells[0].Expected != hostile {
		t.Errorf("the JSON doesn't give the value back: %v in %s", err, object.String())
	}
}

func TestTextMarksCharacters(t *testing.T) {
	long := strings.Repeat("0123456789", 200)
	for _, c := range []struct {
		name, first, second string
		color               bool
		want                string
	}{
		{"carets under wide characters", "東京 left", "東京 loft", false, "" +
			"  b       [東京 left]  [東京 loft]\n" +
			"                 ^            ^\n"},
		{"colour", "north", "norxh", true, "  b       [nor\x1b[1;4;32mt\x1b[0mh]   [nor\x1b[1;4;31mx\x1b[0mh]\n\n"},
		{"a difference deep in a long value", long + "A" + long, long + "B" + long, false, "789A012"},
		{"a value that runs on", "NL", `"ink,NL"`, false, "  b       [NL]      [ink,NL]\n                     ^^^^\n"},
		{"added quotes", `"3"" ""a"""`, `"""3"""" """"a"""""""`, false, "" +
			`  b       [3" "a"]  ["3"" ""a"""]` + "\n" +
			"                     ^  ^ ^   ^^\n"},
		{"a quoted value that is cut short", `"250,250"`, `"""250"`, false, "" +
			`  b       [250,250]  ["250]` + "\n" +
			"              ^^^^    ^\n"},
		{"bytes that are not UTF-8", "caf\xe9", "caf\xe8", false, `[caf\xe9]  [caf\xe8]`},
	} {
		var out strings.Builder
		compareFiles(t, "a,b\n1,"+c.first+"\n", "a,b\n1,"+c.second+"\n", compare.AgainstOptions{}, compare.NewText(&out, compare.TextOptions{Limit: 1, Color: c.color}))
		if !strings.Contains(out.String(), c.want) || out.Len() > 1000 {
			t.Errorf("%s: want\n%s\nin\n%s", c.name, c.want, out.String())
		}
	}
}

func TestPageSamplesEachCauseOverTheFile(t *testing.T) {
	file := "a,b,c\n" + strings.Repeat("1,\"x,x\",y\n", 100_000) + "2,\"rare\",y\n"
	var page strings.Builder
	audit(t, strings.NewReader(file), "naive", lenient(), compare.NewHTML(&page))
	for _, want := range []string{
		`<h1>in.csv: naive would silently damage 100,001 records`, `A sample of 50 of the 100,001`,
		`<article class="delimiter-in-value"><h3>Line 2 `, `<article class="delimiter-in-value"><h3>Line 9\d{4} `, `<article class="qualifier-kept">`,
	} {
		if !regexp.MustCompile(want).MatchString(page.String()) {
			t.Errorf("the page lacks %s", want)
		}
	}
	if page.Len() > 100<<10 {
		t.Errorf("the page has %d bytes", page.Len())
	}
}

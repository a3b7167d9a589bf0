package compare_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/schema"
)

func TestAuditSchema(t *testing.T) {
	body, err := schema.LoadFile(t.Context(), "../testdata/schemas/people.xsd", "")
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		file, want string
		records    int64
	}{
		{"a,b\nc,5\" nail\n", "", 2},
		{"a,b\n\"c,d\",e\n\"f\",g\n", "2 delimiter-in-value in Name; 3 qualifier-kept in Name", 3},
		{"a,b,c\n", "1 unreadable", 1},
		{"a,\"b\nc,d\"\ne,f\n", "1 line-break-in-value in Address; 2 not-a-record", 3},
		{"a,\"b\nc\"\n\"e\",f\n", "1 line-break-in-value in Address fails; 3 qualifier-kept in Name", 2},
		{"a\nb,c\nd\n\"e\",f\n", "1 unreadable fails; 3 unreadable fails; 4 qualifier-kept in Name", 4},
		{"a,b\nc,d", "2 line-end fails", 2},
		{"a,b\n\n", "1 line-end fails", 1},
		{strings.Repeat("a,b\n", 100_000) + "a,b,c\n", "100001 unreadable", 100_001},
	} {
		var found list
		s, err := compare.Audit(t.Context(), strings.NewReader(strings.ReplaceAll(test.file, "\n", "\r\n")), compare.Options{Options: parse.Options{Schema: &schema.Parts{Body: body}}, Report: &found})
		if err != nil || found.String() != test.want || s.Records != test.records {
			t.Errorf("%.40q: got %q in %d records, and %v", test.file, found.String(), s.Records, err)
		}
	}
}

func TestAuditSchemaKnowsWhereBizTalkDiffers(t *testing.T) {
	const quoted, zeros = `wrap_char_type="char" wrap_char='"'`, `pad_char_type="char" pad_char="0"`
	const lines, commas = `child_delimiter_type="hex" child_delimiter="0xD 0xA" child_order="postfix"`, `child_delimiter_type="char" child_delimiter=","`
	info := func(kind, text string) string {
		return "<annotation><appinfo><b:" + kind + " " + text + "/></appinfo></annotation>"
	}
	field := func(head, text string) string {
		return "<element " + head + ">" + info("fieldInfo", text) + "</element>"
	}
	record := func(head, text string, children ...string) string {
		return "<element " + head + ">" + info("recordInfo", text) + "<complexType><sequence>" + strings.Join(children, "") + "</sequence></complexType></element>"
	}
	rows := func(last string) string {
		return record(`name="F"`, lines, record(`name="R" maxOccurs="unbounded"`, commas, field(`name="a"`, ""), field(`name="b"`, last)))
	}
	tagged := func(tag, bounds string) string {
		return record(`name="`+tag+`" `+bounds, `tag_name="`+tag+`" `+commas, field(`name="a"`, ""))
	}
	optionalFields := record(`name="F"`, commas, field(`name="a" minOccurs="0"`, ""), field(`name="b" minOccurs="0"`, ""), field(`name="c"`, ""))
	optionalRecord := record(`name="F"`, lines, tagged("A", ""), tagged("B", `minOccurs="0"`), tagged("C", ""))
	for _, test := range []struct {
		mode, root, file, want string
		unknown                int64
	}{
		{"speed", rows(zeros), "a,1\r\na,100\r\n", "2 misread in b", 0},
		{"speed", rows(""), "a,1\nb,2\n", "1 line-end fails", 0},
		{"speed", rows(""), "a,1\nb,2\r\nc,3\r\n", "1 misread in b; 2 dropped", 0},
		{"speed", rows(quoted), "a,5\" nail\r\n", "1 quote-in-value fails", 1},
		{"speed", optionalFields, "1,2", "1 misread in c", 0},
		{"speed", optionalFields, "1,2,3", "", 0},
		{"complexity", optionalFields, "1,2", "", 0},
		{"speed", optionalRecord, "A,1\r\nC,3\r\n", "1 misread fails", 0},
		{"speed", optionalRecord, "A,1\r\nB,2\r\nC,3\r\n", "", 0},
		{"complexity", optionalRecord, "A,1\r\nC,3\r\n", "", 0},
	} {
		source := `<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003">` +
			info("schemaInfo", `parser_optimization="`+test.mode+`"`) + test.root + "</schema>"
		body, err := schema.Load(t.Context(), strings.NewReader(source), schema.LoadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		var found list
		s, err := compare.Audit(t.Context(), strings.NewReader(test.file), compare.Options{Options: parse.Options{Schema: &schema.Parts{Body: body}}, Report: &found})
		if err != nil || found.String() != test.want || s.Unknown != test.unknown {
			t.Errorf("%s %q: got %q, %d not known, and %v", test.mode, test.file, found.String(), s.Unknown, err)
		}
	}
}

// A pipe is always read twice, and a file only from where the readings may differ.
func TestAuditSchemaOfAFileIsThatOfAPipe(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"people", "order"} {
		body, err := schema.LoadFile(t.Context(), "../testdata/schemas/"+name+".xsd", "")
		sample, readErr := os.ReadFile("../testdata/schemas/" + name + ".txt")
		if err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		sound := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n", `"`, "").Replace(string(sample))
		if name == "people" {
			sound = "Ann,1 High Street\r\n"
		}
		for round := range 200 {
			file := strings.Repeat(sound, 1+random.IntN(3))
			at := random.IntN(len(file) + 1)
			file = file[:at] + []string{"", "", `"`, `"x"`, ",", "\n", "\r", "\r\n", " "}[random.IntN(9)] + file[min(len(file), at+random.IntN(3)):]
			if round%50 == 0 {
				file = strings.Repeat(sound, 1_200_000/len(sound)) + file
			}
			var found [2]list
			var outcomes [2]string
			for i, source := range []io.Reader{strings.NewReader(file), io.MultiReader(strings.NewReader(file))} {
				s, err := compare.Audit(t.Context(), source, compare.Options{Options: parse.Options{Schema: &schema.Parts{Body: body}}, Report: &found[i]})
				outcomes[i] = fmt.Sprint(found[i], totals(*s), err)
			}
			if outcomes[0] != outcomes[1] {
				t.Fatalf("%q: got %s, want %s", file[max(0, len(file)-500):], outcomes[0], outcomes[1])
			}
		}
	}
}

func TestPageEndsANoteOnce(t *testing.T) {
	body, err := schema.LoadFile(t.Context(), "../testdata/schemas/people.xsd", "")
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	o := compare.Options{Options: parse.Options{Schema: &schema.Parts{Body: body}}, Report: compare.NewHTML(&page)}
	if _, err := compare.Audit(t.Context(), strings.NewReader("a,\"b\nc\"\n\"e\",f\n"), o); err != nil || o.Report.Close() != nil {
		t.Fatal(err)
	}
	if !strings.Contains(page.String(), "were not compared.</p>") {
		t.Errorf("the note is missing or garbled in %s", page.String())
	}
}

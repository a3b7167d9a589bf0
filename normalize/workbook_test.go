package normalize_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/normalize/internal/write"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

func ExampleRun_workbook() {
	excel, _ := importer.Lookup("excel")
	var workbook bytes.Buffer
	result, err := normalize.Run(context.Background(), &workbook, strings.NewReader("zip,count\n00501,3\n02134,4\n"), normalize.Options{To: excel})
	fmt.Println(result.Records, err)
	// Output: 2 <nil>
}

var awkwardCells = []string{
	"00501", "4111111111111111", "1-2", "=1+1", "+1", "@a", "'a", "1.50", "6E2", "true", "#N/A", "Zoë 上 😀", "\uFFFD\u0085\u2028\x7F",
	" a ", "  ", "a  b", "\ta\t", "a\nb", "\na\n", "a\rb", `<a b="c">&amp;]]>`,
	"_x000D_", "a_x0041__x0042_", "_x005F_", "_x005f_", "_x", strings.Repeat("é", 32767),
}

func workbookOptions() normalize.Options {
	excel, _ := importer.Lookup("excel")
	return normalize.Options{To: excel, Options: parse.Options{Settings: scan.CSV().Pin(), Header: new(false), Skip: new(0)}}
}

// workbookOf puts each value in a row of its own, between x and NULL.
func workbookOf(t *testing.T, o normalize.Options, values ...string) ([]byte, error) {
	var file, book bytes.Buffer
	for _, value := range values {
		file.WriteString(`x,"` + strings.ReplaceAll(value, `"`, `""`) + "\",\n")
	}
	_, err := normalize.Run(t.Context(), &book, &file, o)
	return book.Bytes(), err
}

func TestWorkbookKeepsValuesAsText(t *testing.T) {
	values := append(slices.Clone(awkwardCells), "a\r\nb")
	written, err := workbookOf(t, workbookOptions(), values...)
	if err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(bytes.NewReader(written))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range values {
		if got, err := book.GetCellValue("Sheet1", fmt.Sprint("B", i+1)); got != want || err != nil {
			t.Errorf("%.40q came back as %.40q (%v)", want, got, err)
		}
	}
	for _, cell := range []string{"B1", "C1", "A500"} {
		id, _ := book.GetCellStyle("Sheet1", cell)
		if style, err := book.GetStyle(id); err != nil || style.NumFmt != 49 {
			t.Errorf("%s has the style %+v (%v)", cell, style, err)
		}
	}
	if kind, _ := book.GetCellType("Sheet1", "C1"); kind != excelize.CellTypeUnset {
		t.Errorf("NULL has the type %v", kind)
	}
}

func TestLargeWorkbookHasEveryRowInItsPlace(t *testing.T) {
	var values []string
	for i := range 3000 {
		values = append(values, fmt.Sprint("</sheetData>", strings.Repeat("a", i%700), i))
	}
	written, err := workbookOf(t, workbookOptions(), values...)
	if err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(bytes.NewReader(written))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := book.GetRows("Sheet1")
	if err != nil || !slices.EqualFunc(rows, values, func(row []string, value string) bool { return slices.Equal(row, []string{"x", value}) }) {
		t.Errorf("%d rows came back, and not the %d that were written (%v)", len(rows), len(values), err)
	}
}

func TestWorkbookRefusesWhatWouldChange(t *testing.T) {
	for _, value := range []string{
		"a\x01", "\x1B", "\uFFFE", "_x000D_x000A_", "_x005F_x000D_", "_xD800_", "_x9_", strings.Repeat("a", 32768), strings.Repeat("😀", 16384),
	} {
		o := workbookOptions()
		if written, err := workbookOf(t, o, "a", value); !errors.Is(err, record.ErrUnwritable) || len(written) > 0 {
			t.Errorf("%.20q: %d bytes, %v", value, len(written), err)
		}
		rejects := 0
		o.Reject = func([]byte, *record.Error) error { rejects++; return nil }
		got, err := workbookOf(t, o, "a", value, "b")
		if want, _ := workbookOf(t, o, "a", "b"); err != nil || rejects != 1 || !bytes.Equal(got, want) {
			t.Errorf("%.20q: %d rejects, %v", value, rejects, err)
		}
	}
	o := workbookOptions()
	o.Target.Encoding = "1252"
	if _, err := workbookOf(t, o, "a"); !errors.Is(err, dialect.ErrContradiction) {
		t.Errorf("with an encoding: %v", err)
	}
}

func TestWorkbookKeepsToItsSheet(t *testing.T) {
	const row = "a,b\n"
	for limits, fits := range map[importer.Sheet]bool{{Rows: 150, Columns: 2}: true, {Rows: 149, Columns: 2}: false, {Rows: 150, Columns: 1}: false} {
		o := workbookOptions().Options
		o.Reject = func([]byte, *record.Error) error { return nil }
		r, err := parse.Open(t.Context(), strings.NewReader(strings.Repeat(row, 150)), o)
		if err != nil {
			t.Fatal(err)
		}
		if err = write.Workbook(t.Context(), io.Discard, r, limits, nil); fits && err != nil || !fits && !errors.Is(err, record.ErrUnwritable) {
			t.Errorf("%+v: %v", limits, err)
		}
	}
}

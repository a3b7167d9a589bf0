package parse_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
)

// endOfReading returns the error that ends a file's reading, if any.
func endOfReading(t *testing.T, source io.Reader) error {
	t.Helper()
	r, err := parse.Open(t.Context(), source, parse.Options{Reject: func([]byte, *record.Error) error { return nil }})
	for err == nil {
		_, err = r.Read(t.Context())
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func TestWhatIsNoTableIsRefusedByName(t *testing.T) {
	noise := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	table, nuls := "id,item\n"+strings.Repeat("1,hinge\n", 30000), strings.Repeat("\x00", 100)
	for _, c := range [][2]string{
		{"\n<!DOCTYPE html>\n<html><p>a, b</p></html>\n", "an HTML page"},
		{"<html><head><title>502 Bad Gateway</title></head></html>", "an HTML page"},
		{"<?xml version=\"1.0\"?>\n<Error><Code>Denied</Code></Error>", "an XML document"},
		{"<Error>\n<Code>Denied</Code>\n</Error>\n", "an XML document"},
		{`{"error":"denied","status":403}`, "JSON"},
		{"[\n" + strings.Repeat("{\"a\": 1},\n", 20000) + "{}]", "JSON"},
		{"{\"a\":1,\"b\":2}\n{\"a\":3,\"b\":4}\n", "JSON"},
		{"404: Not Found", "an error message"},
		{"ERROR:  relation \"t\" does not exist\nLINE 1: select * from t\n", "an error message"},
		{"Msg 208, Level 16, State 1, Line 1\r\nInvalid object name 't'.\r\n", "an error message"},
		{"\nno rows selected\n\n", "2:1: this is a row count"},
		{"Empty set (0.00 sec)\n", "a row count"},
		{"403 Forbidden\n", "an error message"},
		{"Internal Server Error", "an error message"},
		{"Type of error\nnone\n", ""},
		{"Last error\n", ""},
		{"Error: disk is full,4\nError: no route,2\n", ""},
		{"Error: disk full, Monday\nError: no route, Friday\n", ""},
		{strings.Repeat("Error: disk is full\n", 20), ""},
		{"\x1f\x8b\x08\x00", "gzip"},
		{"PK\x03\x04", "workbook"},
		{string(noise), "binary data"},
		{nuls, "1:1: a run of NUL"},
		{table + nuls, "30002:1: a run of NUL"},
		{table + nuls[:8] + "2,nut\n", "30002:1: a run of NUL"},
		{table + "2,nu" + nuls + "t\n3,pin\n", "30002:5: a run of NUL"},
		{table + "2,\"nu\nt" + nuls + "\"\n", "30003:2: a run of NUL"},
		{table + "2,a\x00b\n3,padded" + nuls[:20] + "\n", ""},
		{"<html>a</html>,1\n<html>b</html>,2\n", ""},
		{"<b>a</b>\n<b>c</b>\n", ""},
		{"<id>,<name>\n1,Ann\n", ""},
		{"[1],[2]\n[3],[4]\n", ""},
		{"{\"a\":1}\t2\n{\"a\":2}\t3\n", ""},
	} {
		text, want := c[0], c[1]
		for _, source := range []io.Reader{strings.NewReader(text), io.MultiReader(strings.NewReader(text))} {
			err := endOfReading(t, source)
			if errors.Is(err, record.ErrNotFlat) != (want != "") || want != "" && !strings.Contains(err.Error(), want) {
				t.Errorf("%.40q: got %v, want %q", text[max(0, len(text)-200):], err, want)
			}
		}
	}
}

func TestPaddingMustHoldForTheWholeFile(t *testing.T) {
	start := "id, name, note\n" + strings.Repeat("1, Ada,\"a, b\"\n2,, plain\n", 6000)
	for late, refused := range map[string]bool{"3, Cy, x\n": false, "3, Cy , x\n": true, "3,Cy, x\n": true, "3,  Cy, x\n": true, " 3, Cy, x\n": true} {
		if err := endOfReading(t, strings.NewReader(start+late)); errors.Is(err, record.ErrAmbiguous) != refused {
			t.Errorf("%q: %v", late, err)
		}
	}
}

package parse_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
)

func TestOnlyALongTableMayHaveAnotherSetAside(t *testing.T) {
	setAside := parse.Options{Reject: func([]byte, *parse.Error) error { return nil }}
	for rows, want := range map[int]error{4: record.ErrLayout, 30: nil} {
		file := "item,amount\n" + strings.Repeat("nut,4\n", rows) + "\nday,payee,amount\n2027-01-01,Ann,5\n2027-01-02,Bo,6\n"
		if records, err := collect(t, file, setAside); len(records) != rows || !errors.Is(err, want) {
			t.Errorf("%d rows: got %d records, %v", rows, len(records), err)
		}
	}
}

func TestANoteAfterAnOddLineEndIsAFragment(t *testing.T) {
	const table = "id,note\r\n1,ok\r\n2,fine\r\n3,Dear Sir"
	if records, err := collect(t, table+"\r\n\r\nExported today\r\n", parse.Options{}); len(records) != 3 || err != nil {
		t.Errorf("a note: got %d records, %v", len(records), err)
	}
	options := parse.Options{Reject: func([]byte, *parse.Error) error { return nil }}
	if records, err := collect(t, table+"\n\nExported today\r\n", options); len(records) != 2 || err != nil {
		t.Errorf("a fragment: got %d records, %v", len(records), err)
	}
}

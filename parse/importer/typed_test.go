package importer_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
)

func TestAContractGivesTypes(t *testing.T) {
	const (
		integer, number, dateTime = `"type": "integer"`, `"type": "number"`, `"type": "datetime"`
		money                     = number + `, "flatiron": {"totalDigits": 9, "fractionDigits": 2}`
		comma, dayFirst           = number + `, "decimalChar": ","`, `"type": "date", "format": "%d.%m.%Y"`
		key                       = `"constraints": {"unique": true, "required": true}`
	)
	// want is in the statements, the notes or the file, or else in the refusal.
	for _, test := range []struct {
		importer, field, value, want string
		refused                      bool
	}{
		{"postgres", money, "1.50", `"v" numeric(9,2)`, false},
		{"postgres", `"constraints": {"maxLength": 5, "required": true}`, "a", `"v" varchar(5) NOT NULL, PRIMARY KEY ("id")`, false},
		{"postgres", comma, "1,5", `replace(c2, ',', '.')::numeric`, false},
		{"postgres", dayFirst, "1.2.2025", `to_date(c2, 'DD.MM.YYYY')`, false},
		{"postgres", `"type": "date", "format": "%d.%m.%y"`, "01.02.69", `"v" is loaded as text`, false},
		{"postgres", number + `, "bareNumber": false`, "$5", `"v" is loaded as text`, false},
		{"postgres", integer, "N/A", "1;\n", false},
		{"postgres", integer, "0", `"v" bigint`, false},
		{"postgres", integer, "00501", "leading zeros", true},
		{"postgres", integer, "9223372036854775808", "too large for bigint", true},
		{"postgres", number, "NaN", "no number", true},
		{"postgres", dateTime, "2025-01-02T03:04:05+01:00", "lose its zone", true},
		{"postgres", dateTime, "2025-01-02T03:04:05.1234567", "rounded", true},
		{"mysql", number, "0.12345678901", "rounded as decimal(65,10)", true},
		{"mysql", key, "a", "varchar(200) COLLATE utf8mb4_bin NOT NULL", false},
		{"mysql", key, "a ", "ends in a blank", true},
		{"mysql", `"constraints": {"unique": true, "maxLength": 1000}`, "a", "no key on (`v`)", false},
		{"sqlite", number, "1234567890.123456", "rounded to 15 digits", true},
		{"sqlite", integer, "N/A", "nullif(nullif(c2, ''), 'N/A')", false},
		{"bulk-insert", comma, "1,5", `"v" is loaded as text`, false},
		{"bulk-insert", number, "1e3", "exponent", true},
		{"bulk-insert", `"constraints": {"maxLength": 1}`, "😀", "longer than", true},
		{"bulk-insert", `"constraints": {"unique": true}`, "a", "only one NULL", false},
		{"hive", dateTime, "2025-01-02T03:04:05", `"v" is loaded as text`, false},
		{"hive", `"type": "boolean"`, "1", `"v" is loaded as text`, false},
		{"hive", integer, "N/A", `1;\N`, false},
		{"spark", `"type": "date", "format": "%Y-%m-%d"`, "2025-1-2", "leading zero", true},
		{"ssis", money, "1.5", "v: DT_NUMERIC, precision 9, scale 2", false},
		{"ssis", `"constraints": {"maxLength": 70}`, "a", "v: DT_WSTR, 70", false},
	} {
		contract, err := column.ReadContract(strings.NewReader(fmt.Sprintf(
			`{"dialect": {"delimiter": ";"}, "schema": {"missingValues": ["", "N/A"], "primaryKey": ["id"], "fields": [{"name": "id", %s}, {"name": "v", %s}]}}`,
			integer, strings.Replace(test.field, `"constraints"`, `"type": "string", "constraints"`, 1))))
		check(t, err)
		o := normalize.Options{To: lookup(t, test.importer), Target: dialect.Target{Settings: dialect.Settings{Delimiter: new(";")}}}
		o.Contract = contract
		var file bytes.Buffer
		result, err := normalize.Run(t.Context(), &file, strings.NewReader("id;v\n1;"+test.value+"\n"), o)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(result.LoadScript, result.Plan.Notes(), file.String())
		}
		if errors.Is(err, record.ErrUnwritable) != test.refused || !strings.Contains(got, test.want) {
			t.Errorf("%s, %s, %s: want %s in\n%s", test.importer, test.field, test.value, test.want, got)
		}
	}
}

func TestTheShortcutForABatchAgreesWithEachValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"0", "1", "7", "12345", "999999999", "-", "+", ".", ",", "e", " ", "é", "N/A", `""`, "2025-01-", "2025-1-", "31"}
	shortcuts := 0
	for _, field := range []string{
		`"type": "integer"`, `"type": "number"`, `"type": "number", "decimalChar": ",", "groupChar": "."`, `"type": "date", "format": "%Y-%m-%d"`,
		`"type": "number", "flatiron": {"totalDigits": 6}`, `"type": "string", "constraints": {"maxLength": 3}`, `"type": "string", "constraints": {"unique": true}`,
	} {
		contract, err := column.ReadContract(strings.NewReader(
			`{"dialect": {"delimiter": ";"}, "schema": {"missingValues": ["", "N/A"], "fields": [{"name": "id"}, {"name": "v", ` + field + `}]}}`))
		check(t, err)
		text := "id;v\n"
		for range 400 {
			text += "1;"
			for range random.IntN(5) {
				text += pieces[random.IntN(len(pieces))]
			}
			text += "\n# so that each record is a batch\n"
		}
		o := parse.Options{Contract: contract, Comments: []string{"#"}, Reject: func([]byte, *parse.Error) error { return nil }}
		for _, name := range []string{"postgres", "mysql", "sqlite", "ssis", "spark"} {
			result, err := normalize.Run(t.Context(), io.Discard, strings.NewReader(text), normalize.Options{Options: o, To: lookup(t, name)})
			check(t, err)
			target := result.Plan.Target
			r, err := parse.Open(t.Context(), strings.NewReader(text), o)
			check(t, err)
			for b, err := r.Read(t.Context()); err == nil && target.AdmitsAll != nil; b, err = r.Read(t.Context()) {
				if b.Kind != record.Records || !target.AdmitsAll(b) {
					continue
				}
				shortcuts++
				f := b.Fields()[1]
				cell := dialect.Cell{Value: b.Value(f), Column: 1, Columns: 2, Null: f.Flags&record.Null != 0}
				if err := target.Admit(cell); err != nil || target.IsNull != nil && target.IsNull(cell) != cell.Null {
					t.Errorf("%s, %s: %q passes the shortcut: %v", name, field, cell.Value, err)
				}
			}
		}
	}
	if shortcuts < 1000 {
		t.Errorf("only %d batches took the shortcut", shortcuts)
	}
}

func TestATypedManagerPassesItsFile(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for range 200 {
		if w := writeTyped(t, random, normalize.Options{To: lookup(t, "ssis"), LoadFormat: importer.ConnectionManager}, 4); w.LoadScript != "" {
			passesItsFile(t, w.Result, w.file)
		}
	}
}

func TestMySQLRowsFit(t *testing.T) {
	for _, test := range []struct {
		columns, length int
		longtexts       int
		myISAM          bool
	}{{196, 0, 196, false}, {197, 0, 197, true}, {30, 50, 0, false}, {60, 50, 26, false}, {3, 10_000, 2, false}} {
		f := csvFile(test.columns, "\n")
		if test.length > 0 {
			f.Contract = new(column.Contract)
			for n := range test.columns {
				f.Contract.Fields = append(f.Contract.Fields, column.Field{Name: fmt.Sprint("c", n), Type: column.String, MaxLength: &test.length})
			}
			f.Columns, _ = f.Contract.Columns()
		}
		text, _, err := script(t, "mysql", f, dialect.Target{}, importer.LoadOptions{})
		if check(t, err); strings.Count(text, "longtext") != test.longtexts || strings.Contains(text, "MyISAM") != test.myISAM {
			t.Errorf("%+v: %d longtext in %s", test, strings.Count(text, "longtext"), text[len(text)-300:])
		}
	}
}

package column_test

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
)

// declare compiles a field from its properties, which may have single quotes for double ones.
func declare(t *testing.T, properties string) *column.Column {
	t.Helper()
	contract, err := column.ReadContract(strings.NewReader(strings.ReplaceAll(`{'fields': [{'name': 'a', `+properties+`}]}`, `'`, `"`)))
	if err != nil {
		t.Fatalf("%s: %v", properties, err)
	}
	columns, err := contract.Columns()
	if err != nil {
		t.Fatal(err)
	}
	return &columns[0]
}

// validInBatch checks a value as a reader does, by way of the shortcuts.
func validInBatch(c *column.Column, value string) bool {
	b := &record.Batch{Raw: []byte(value + "1.345678901234567"), Columns: 1, Rows: make([]record.Row, 1)}
	b.Add(0, 0, len(value), 0)
	return c.CountValid(b, 0, 1, false) == 1
}

// Each valid value is followed by = and its canonical form, where that differs.
var fieldCases = []struct {
	field, valid string
	cause        column.Cause
	invalid      string
}{
	{`'type': 'integer'`, "0|12|  1=1|1 =1|-7|+3=3|007=7|-0=0|123456789012345678901234567890", "type", "1.0|1.|1e3| |1 1|-|1,000|NaN|0x1|١|1_0"},
	{`'type': 'integer', 'groupChar': ','`, "1,000=1000|12,34,567=1234567", "type", ",1|1,|1,,000|1,50|1,0000"},
	{`'type': 'integer', 'bareNumber': false`, "95%=95|€95=95|EUR 95=95|-$5=-5|$-5=-5|Rs.5=5", "type", "EUR|1.5|$.5|5-|(5)|--5|1 or 2"},
	{`'type': 'number'`, "1.5|1.50=1.5|.5=0.5|5.=5|-0.0=0|+100000.00=100000|1E3=1000|1.5e-3=0.0015|-012.5E+1=-125|0e5=0|nan=NaN|INF|-inf=-INF", "type", ".|e5|1e|1e1.5|1,5|1.2.3|Infinity|1e1000|1e1_0|0x1p2"},
	{`'type': 'number', 'decimalChar': ',', 'groupChar': '.'`, "1.234,50=1234.5|,5=0.5|1.000=1000", "type", "1,234.5|1,2,3|.5"},
	{`'type': 'number', 'decimalChar': ','`, "1,5=1.5", "type", "1.5"},
	{`'type': 'number', 'bareNumber': false`, "$.5=0.5|12.50 EUR=12.5", "type", "12.50-|N/A"},
	{`'type': 'boolean'`, "true|True=true|TRUE=true|1=true|false|0=false", "type", "yes|tRUE|2"},
	{`'type': 'boolean', 'trueValues': ['Y'], 'falseValues': ['N']`, "Y=true|N=false", "type", "y|true|0"},
	{`'type': 'date'`, "2024-02-29|2000-02-29|0001-01-01|9999-12-31", "type", "2025-02-29|1900-02-29|0001-02-29|2025-04-31|2025-1-1|0000-01-01|2025-13-01|2025-01-00|2025-01-01Z|2025/01/01"},
	{`'type': 'date', 'format': '%d.%m.%Y'`, "01.03.2025=2025-03-01|1.3.2025=2025-03-01", "type", "31.02.2025|01.03.25|2025-03-01"},
	{`'type': 'date', 'format': 'fmt:%Y%m%d'`, "20251101=2025-11-01", "type", "2025111|202511011"},
	{`'type': 'date', 'format': '%a %d-%b-%y'`, "Mon 09-MAR-68=2068-03-09|Sun 9-Mar-69=1969-03-09", "type", "Mon 09-Mrz-68"},
	{`'type': 'date', 'format': '%Y%j'`, "2024366=2024-12-31", "type", "2025366|2025000|20255"},
	{`'type': 'date', 'format': '%Y  %j'`, "2024 5=2024-01-05|2024   32=2024-02-01", "type", "20245"},
	{`'type': 'time'`, "00:00:00|23:59:59|15:00:00.50=15:00:00.5|01:00:00+02:00=23:00:00Z", "type", "24:00:00|12:60:00|12:00|1:00:00|12:00:00."},
	{`'type': 'time', 'format': '%I:%M %p'`, "12:05 AM=00:05:00|1:05 pm=13:05:00", "type", "13:05 PM|00:30 AM|1:05|1:05PM"},
	{`'type': 'datetime'`, "2024-01-26T15:00:00|2024-12-31T24:00:00=2025-01-01T00:00:00|2024-01-26T15:00:00Z|2024-01-26T22:00:00.300-05:00=2024-01-27T03:00:00.3Z", "type", "2024-01-26|2024-01-26T24:00:01|2024-01-26T24:00:00.1|2024-01-26 15:00:00|2024-01-26T15:00"},
	{`'type': 'datetime', 'format': '%Y-%m-%d %H:%M:%S.%f%z'`, "2024-01-26 15:00:00.1+0100=2024-01-26T14:00:00.1Z", "type", "2024-01-26 15:00:00.1|2024-01-26 15:00:00+0100"},
	{`'type': 'year'`, "2025|0999", "type", "25|20250|2025Z"},
	{`'type': 'string', 'format': 'email'`, "a.b@example.org", "type", "a|a@b|A <a@example.org>|a b@example.org"},
	{`'type': 'string', 'format': 'uri'`, "https://example.org/a?b|urn:x:y", "type", "example.org|https://example.org/a b"},
	{`'type': 'string', 'format': 'uuid'`, "123e4567-E89b-12d3-a456-426614174000", "type", "123e4567e89b12d3a456426614174000|123e4567-g89b-12d3-a456-426614174000"},
	{`'type': 'string', 'format': 'binary'`, "aGk/|aGkh", "type", "aGk|a*ka"},

	{`'type': 'string', 'constraints': {'required': true}`, "a| ", "required", ""},
	{`'type': 'integer', 'missingValues': ['-99', 'NA'], 'constraints': {'required': true}`, "1", "required", "-99|NA"},
	{`'type': 'integer', 'missingValues': ['999'], 'constraints': {'required': true}`, "998", "required", "999"},
	{`'type': 'integer', 'missingValues': [{'value': 'NA', 'label': 'refused'}]`, "1|NA", "type", ""},
	{`'type': 'string', 'constraints': {'minLength': 2, 'maxLength': 4}`, "|ab|café|😀😀😀😀", "length", "a|é|😀|bolts"},
	{`'constraints': {'maxLength': 0}`, "", "length", "a"},
	{`'type': 'string', 'constraints': {'pattern': '[A-Z]{2}|\\d'}`, "AB|7|", "constraint", "ABC|xAB|AB\n|A7|É"},
	{`'type': 'string', 'constraints': {'pattern': '^\\w+$'}`, "café|a_1", "constraint", "a b|^a$"},
	{`'type': 'string', 'constraints': {'pattern': '[a-z-[aeiou]]+'}`, "xyz", "constraint", "xaz|x]"},
	{`'type': 'string', 'constraints': {'pattern': '[A-Z]', 'enum': ['A', 'b']}`, "A", "constraint", "B|b"},
	{`'type': 'integer', 'categories': [{'value': 1, 'label': 'one'}, {'value': 2}]`, "1|02=2", "constraint", "3"},
	{`'type': 'number', 'constraints': {'enum': [1.5, '2']}`, "1.50=1.5|2.0=2", "constraint", "1.51"},
	{`'type': 'boolean', 'trueValues': ['Y'], 'constraints': {'enum': [true]}`, "Y=true", "constraint", "false"},
	{`'type': 'integer', 'constraints': {'minimum': -5, 'maximum': 9007199254740992}`, "-5|0|9007199254740992", "constraint", "-6|9007199254740993"},
	{`'type': 'number', 'constraints': {'exclusiveMinimum': 0, 'exclusiveMaximum': 0.3}`, "1e-30=0.000000000000000000000000000001|0.29999999999999999999", "constraint", "0|0.30|-1|NaN|INF|-INF"},
	{`'type': 'number', 'decimalChar': ',', 'groupChar': '.', 'constraints': {'maximum': 1.5}`, "1,5=1.5|-INF", "constraint", "1,6|2"},
	{`'type': 'number', 'flatiron': {'totalDigits': 5, 'fractionDigits': 2}`, "999.99|1.500=1.5", "constraint", "1000|0.001|NaN"},
	{`'type': 'date', 'format': '%d.%m.%Y', 'constraints': {'minimum': '02.01.2025', 'maximum': '2025-02-01'}`, "02.01.2025=2025-01-02", "constraint", "01.01.2025|02.02.2025"},
	{`'type': 'datetime', 'constraints': {'maximum': '2025-01-01T00:00:00Z'}`, "2025-01-01T01:00:00+01:00=2025-01-01T00:00:00Z", "constraint", "2025-01-01T00:00:00.1Z"},
	{`'type': 'year', 'constraints': {'minimum': 999}`, "0999|2025", "constraint", "0998"},
}

func TestFields(t *testing.T) {
	for _, test := range fieldCases {
		c := declare(t, test.field)
		for pair := range strings.SplitSeq(test.valid, "|") {
			value, want, differs := strings.Cut(pair, "=")
			if !differs {
				want = value
			}
			if err := c.Check([]byte(value)); err != nil || !validInBatch(c, value) {
				t.Errorf("%s refuses %q: %v", test.field, value, err)
			}
			if got, _ := c.Canonical([]byte("x"), []byte(value)); string(got) != "x"+want && !c.Missing([]byte(value)) {
				t.Errorf("%s reads %q as %q, want %q", test.field, value, got[1:], want)
			}
		}
		for value := range strings.SplitSeq(test.invalid, "|") {
			if fault, ok := errors.AsType[*column.Error](c.Check([]byte(value))); !ok || fault.Cause != test.cause || validInBatch(c, value) {
				t.Errorf("%s on %q: got %v, want the cause %s", test.field, value, fault, test.cause)
			}
		}
	}
}

func randomText(random *rand.Rand, alphabet string, longest int) string {
	text := make([]byte, random.IntN(longest+1))
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func TestShortcutsAgreeWithTheFullCheck(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, test := range fieldCases {
		c, samples := declare(t, test.field), strings.FieldsFunc(test.valid+"|"+test.invalid+"|0", func(r rune) bool { return r == '|' || r == '=' })
		for range 1000 {
			value := samples[random.IntN(len(samples))]
			at := random.IntN(len(value))
			value = value[:at] + randomText(random, "0011239999.,-:/A\xc3", 2) + value[at+random.IntN(2):]
			if err := c.Check([]byte(value)); validInBatch(c, value) != (err == nil) {
				t.Fatalf("%s on %q: the shortcut disagrees with %v", test.field, value, err)
			}
		}
	}
}

func TestNumbersCompareExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	number := func() (string, *big.Rat) {
		text := randomText(random, "+-", 1) + randomText(random, "0019", 3) + "0." + randomText(random, "0019", 20) + []string{"", "", "e2", "E-3"}[random.IntN(4)]
		exact, _ := new(big.Rat).SetString(text)
		return text, exact
	}
	for range 200 {
		limit, exactLimit := number()
		c := declare(t, fmt.Sprintf(`'type': 'number', 'constraints': {'minimum': '%s'}`, limit))
		for range 50 {
			value, exact := number()
			canonical, _ := c.Canonical(nil, []byte(value))
			if want := strings.TrimSuffix(strings.TrimRight(exact.FloatString(30), "0"), "."); string(canonical) != want {
				t.Fatalf("%s reads as %s, want %s", value, canonical, want)
			}
			if got := validInBatch(c, value); got != (exact.Cmp(exactLimit) >= 0) {
				t.Fatalf("%s >= %s is not %v", value, limit, got)
			}
		}
	}
}

func TestPatternsMatchWholeValues(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, pattern := range []string{`a|ab`, `(a|b)*a(a|b){9}`, `^a*$|b+1?`, `[^a]\d{1,3}`, `(a*)*b`, `.a?`, `a$b|1`, `(^a|b)+`, `\w\s\S`, `a\b.*`} {
		c, want := declare(t, `'missingValues': [], 'constraints': {'pattern': '`+strings.ReplaceAll(pattern, `\`, `\\`)+`'}`), regexp.MustCompile(`^(?:`+pattern+`)$`)
		for range 1000 {
			if value := randomText(random, "aaabb1 ", 1+random.IntN(12)); validInBatch(c, value) != want.MatchString(value) {
				t.Fatalf("%s on %q: want %v", pattern, value, want.MatchString(value))
			}
		}
	}
}

func TestValidValuesCostNoAllocation(t *testing.T) {
	for field, value := range map[string]string{
		`'type': 'number', 'decimalChar': ',', 'groupChar': '.', 'constraints': {'minimum': -1e9}`: "-1.234,50e2",
		`'type': 'datetime', 'format': '%d %b %Y %H:%M%z'`:                                         "1 Mar 2025 9:30+0100",
		`'type': 'date'`: "2025-03-01",
		`'type': 'string', 'constraints': {'pattern': '[A-Z]+', 'enum': ['AB']}`: "AB",
	} {
		c, text, scratch := declare(t, field), []byte(value), make([]byte, 0, 64)
		if allocations := testing.AllocsPerRun(100, func() {
			if _, err := c.Canonical(scratch, text); err != nil || c.Check(text) != nil {
				t.Fatal(field, err)
			}
		}); allocations > 0 {
			t.Errorf("%s: %v allocations", field, allocations)
		}
	}
}

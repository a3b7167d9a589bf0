package importer_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
)

// typedPackage has a text column and then the column v, whose attributes are given.
func typedPackage(t *testing.T, locale int, column, sources string) *importer.Importer {
	t.Helper()
	i, err := importer.LoadPackage(strings.NewReader(fmt.Sprintf(`<Executable>
<ConnectionManager refId="M" DTSID="{A}" ObjectName="Feed" CreationName="FLATFILE"><ObjectData>
<ConnectionManager Format="Delimited" LocaleID="%d" CodePage="65001" ColumnNamesInFirstDataRow="True"><FlatFileColumns>
<FlatFileColumn ObjectName="k" ColumnDelimiter="|" DataType="130"/><FlatFileColumn ObjectName="v" ColumnDelimiter="_x000A_" %s/>
</FlatFileColumns></ConnectionManager></ObjectData></ConnectionManager>%s</Executable>`, locale, column, sources)), "")
	check(t, err)
	return i
}

// source is a Flat File source as SSIS 2012 saves it, which renames the column v.
func source(retainNulls, fast bool, disposition string) string {
	return fmt.Sprintf(`<component><properties><property name="RetainNulls">%t</property></properties>
<connections><connection connectionManagerRefId="M"/></connections><outputs><output><outputColumns>
<outputColumn name="renamed" externalMetadataColumnId="E" errorRowDisposition="%[3]s" truncationRowDisposition="%[3]s">
<properties><property name="FastParse">%[2]t</property></properties></outputColumn></outputColumns>
<externalMetadataColumns><externalMetadataColumn refId="E" name="v"/></externalMetadataColumns></output></outputs></component>`, retainNulls, fast, disposition)
}

// fateOf audits one value, and checks that it is written for the package only if it is right.
func fateOf(t *testing.T, i *importer.Importer, value string) (effect string) {
	t.Helper()
	text := "k|v\na|" + value + "\n"
	o := compare.Options{Importer: i, Options: parse.Options{Header: new(true), Settings: dialect.Settings{Delimiter: new("|")}}}
	s, err := compare.Audit(t.Context(), strings.NewReader(text), o)
	switch check(t, err); {
	case s.Damaged == 0:
		effect = "right"
	case s.Unknown > 0:
		effect = "unknown"
	case s.Failing > 0:
		effect = "fails"
	default:
		effect = "silent"
	}
	if _, _, err = write(t, i, "k,v\na,\""+value+"\"\n", true, dialect.Target{Quoting: dialect.Minimal}); value != "" && errors.Is(err, record.ErrUnwritable) == (effect == "right") {
		t.Errorf("%q is %s, but writing it gives %v", value, effect, err)
	}
	return effect
}

func TestPackageConversions(t *testing.T) {
	const guid = "6F9619FF-8B86-D011-B42D-00c04fc964ff"
	standard, fast := source(false, false, "FailComponent"), source(false, true, "FailComponent")
	for _, test := range []struct {
		column, sources string
		locale          int
		// Values have a bar between them, and _ is the empty one.
		unchanged, fails, silent, unknown string
	}{
		{column: `DataType="3"`, unchanged: "0|-2147483648|+2147483647|007| 12 ", fails: "N/A|2147483648|-|NULL|12abc|1 pcs", silent: "_", unknown: "1.5|1.0|1,000|1e3|$5|(5)|&HFF| "},
		{column: `DataType="3"`, sources: fast, unchanged: "12| -3", fails: "$20|2EE|1E+10|1.0|1,000", silent: "_| "},
		{column: `DataType="3"`, sources: source(true, false, ""), unchanged: "_"},
		{column: `DataType="3"`, sources: source(false, false, "IgnoreFailure"), silent: "N/A"},
		{column: `DataType="3"`, sources: " ", unknown: "_"},
		{column: `DataType="3"`, sources: standard + source(true, false, ""), unknown: "_"},
		{column: `DataType="3"`, sources: strings.Replace(standard, `RefId="M"`, `RefId="other"`, 1), unknown: "_"},
		{column: `DataType="3"`, sources: strings.NewReplacer(`RefId="M"`, `ID="{a}"`, "refId", "id").Replace(fast), fails: "1.0", silent: "_"},
		{column: `DataType="17"`, unchanged: "255", fails: "256|-1"},
		{column: `DataType="21"`, unchanged: "18446744073709551615", fails: "18446744073709551616"},
		{column: `DataType="131" DataPrecision="5" DataScale="2"`, unchanged: "999.99|-.5|1.500|7", fails: "1000|-1000.123|x", silent: "_", unknown: "1.005|999.999|1,5|1e2"},
		{column: `DataType="131" DataPrecision="5" DataScale="2"`, sources: fast, unchanged: "1.5"},
		{column: `DataType="131" DataPrecision="5" DataScale="2"`, locale: 1031, unchanged: "999,99", fails: "1000,00", unknown: "1.5|1,005|5 kr"},
		{column: `DataType="131" DataPrecision="5" DataScale="2"`, locale: 1025, unchanged: "12", unknown: "1.5|1,5"},
		{column: `DataType="131" DataPrecision="5" DataScale="2"`, sources: strings.Replace(standard, "<component", `<component localeId="1031"`, 1), unknown: "1.5|1,5"},
		{column: `DataType="131" DataPrecision="2" DataScale="2"`, unchanged: "0.99", fails: "1"},
		{column: `DataType="6"`, unchanged: "922337203685477.5807", fails: "922337203685477.5808", unknown: "0.00001"},
		{column: `DataType="14"`, unchanged: "79228162514264337593543950335", fails: "79228162514264337593543950336", unknown: ".5"},
		{column: `DataType="4"`, unchanged: "0.1|0|-1.5e10|16777216", fails: "1e39|abc", silent: "16777217|0.123456789|1e-60"},
		{column: `DataType="5"`, unchanged: "0.30000000000000004|1E300", fails: "1e309", silent: "9007199254740993"},
		{column: `DataType="11"`, unchanged: "True|FALSE|0|1|-1", fails: "Y|no", unknown: "2|_|#TRUE#"},
		{column: `DataType="11"`, locale: 1031, unchanged: "true", unknown: "Wahr"},
		{column: `DataType="72"`, unchanged: "{" + guid + "}", fails: "N/A|{" + guid[1:] + "}", unknown: guid},
		{column: `DataType="133"`, unchanged: "2024-02-29|1/2/2027|12/31/2027", fails: "2027-02-31|2027-02-29|2/31/2027|N/A|0000-00-00", unknown: "31/12/2027|20270102|2027-13-01|2 Jan 2027|2027-01-02 10:00:00|_"},
		{column: `DataType="133"`, locale: 1031, unchanged: "31.12.2027", fails: "31.02.2027", unknown: "12.31.2027"},
		{column: `DataType="133"`, locale: 1041, unchanged: "2027-01-02", unknown: "1/2/2027"},
		{column: `DataType="133"`, sources: fast, unchanged: "20270102|2027-01-02", fails: "20270231|03-04-1995|Oct-31-2003", silent: "2027|2027-03"},
		{
			column: `DataType="135"`, unchanged: "2027-01-02|2027-01-02 23:59:59.999|1/2/2027 9:05 PM", fails: "2027-02-31 10:00:00",
			unknown: "2027-01-02 10:00:00.1234|2027-01-02 25:00:00|2027-01-02T10:00:00|2027-01-02 10:00:00 +01:00",
		},
		{column: `DataType="135"`, sources: fast, unchanged: "2003-01-10T203910|20030110T20:39", unknown: "2003-01-10T20:39:10Z|2003-01-10T12.750"},
		{column: `DataType="304" DataScale="7"`, unchanged: "2027-01-02 10:00:00.1234567"},
		{column: `DataType="146"`, unchanged: "2027-01-02 10:00:00 -05:00", unknown: "2027-01-02 10:00:00|2027-01-02 10:00:00 +15:00|2027-01-02 10:00:00.5 +01:00"},
		{column: `DataType="134"`, unchanged: "10:24:00", fails: "noon", unknown: "10:61:00|10:24:00.5"},
		{column: `DataType="128"`, unknown: "0A"},
		{column: `DataType="129" MaximumWidth="3"`, unchanged: "abc|_", fails: "abcd|éé"},
		{column: `DataType="129" MaximumWidth="3"`, sources: source(false, false, "IgnoreFailure"), silent: "abcd"},
		{column: `DataType="130" MaximumWidth="9000"`, unchanged: strings.Repeat("x", 4000), fails: strings.Repeat("x", 4001), silent: "a\x00b"},
		{column: `DataType="302"`, unchanged: strings.Repeat("x", 9000)},
	} {
		i := typedPackage(t, cmp.Or(test.locale, 1033), test.column, cmp.Or(test.sources, standard))
		for want, values := range map[string]string{"right": test.unchanged, "fails": test.fails, "silent": test.silent, "unknown": test.unknown} {
			for _, value := range strings.FieldsFunc(values, func(r rune) bool { return r == '|' }) {
				if got := fateOf(t, i, strings.TrimPrefix(value, "_")); got != want {
					t.Errorf("%s in locale %d: %.40q is %s, want %s", test.column, test.locale, value, got, want)
				}
			}
		}
	}
}

func TestRetainingNullsLeavesTheOriginal(t *testing.T) {
	i := typedPackage(t, 0, `DataType="3"`, "")
	retaining := i.RetainingNulls()
	if fateOf(t, retaining, "") != "right" || fateOf(t, i, "") != "unknown" || len(retaining.Assumptions()) != 0 || len(i.Assumptions()) != 1 {
		t.Error("only the copy should retain nulls")
	}
}

func TestSSISStringsHaveALimit(t *testing.T) {
	for _, test := range []struct {
		encoding string
		longest  int
	}{{"utf-8", 8000}, {"utf-16", 4000}} {
		for _, length := range []int{test.longest, test.longest + 1} {
			_, file, err := write(t, lookup(t, "csv"), "id,note\n1,a\n2,"+strings.Repeat("x", length)+"\n", true, dialect.Target{Encoding: test.encoding})
			check(t, err)
			s, err := compare.Audit(t.Context(), bytes.NewReader(file), compare.Options{Importer: lookup(t, "ssis")})
			if check(t, err); s.Failing != int64(length-test.longest) || s.Columns[1].WidthNeeded != length*int(s.Failing) {
				t.Errorf("%d in %s: %+v", length, test.encoding, s)
			}
		}
	}
}

func TestRaggedRightWhoseLastColumnIsTheLineEnd(t *testing.T) {
	for last, want := range map[string]string{``: "1  bolt \r\n", `MaximumWidth="9"`: ""} {
		i, err := importer.LoadPackage(strings.NewReader(`<ConnectionManager CreationName="FLATFILE"><ObjectData><ConnectionManager Format="RaggedRight"><FlatFileColumns>
<FlatFileColumn ObjectName="id" ColumnWidth="3" DataType="3"/><FlatFileColumn ObjectName="item" ColumnWidth="5" DataType="129"/>
<FlatFileColumn ObjectName="end" ColumnDelimiter="_x000D__x000A_" DataType="129" `+last+`/></FlatFileColumns></ConnectionManager></ObjectData></ConnectionManager>`), "")
		check(t, err)
		_, file, err := write(t, i, "id,item\n1,bolt\n", true, dialect.Target{})
		if string(file) != want || errors.Is(err, record.ErrFieldCount) != (want == "") {
			t.Errorf("%q, %v; want %q", file, err, want)
		}
		if want != "" {
			if s, err := compare.Audit(t.Context(), bytes.NewReader(file), compare.Options{Importer: i}); err != nil || s.Damaged > 0 || s.Records != 1 {
				t.Errorf("%+v, %v", s, err)
			}
		}
	}
}

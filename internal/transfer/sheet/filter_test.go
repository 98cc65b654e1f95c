package sheet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func twoRows(header, first, second string) string {
	return "user,date," + header + "\na,2026-03-14," + first + "\nb,2026-03-14," + second + "\n"
}

func TestAStatusThatVariesIsNeverGuessed(t *testing.T) {
	for _, each := range [][3]string{
		{"Status", "present", "absent"}, {"sign_status", "0", "1"}, {"status", "1", "-1"}, {"is_deleted", "f", "t"},
		{"deleted_at", "", "2026-03-15 10:00"}, {"Checked In?", "Y", "N"}, {"签到状态", "已签到", "未签到"}, {"status", "CHECKED_IN", "FROZEN"},
	} {
		file := twoRows(each[0], each[1], each[2])
		got := read(t, Reader{}, file)
		assert.ErrorContains(t, got.err, `on line 2 and "`+each[2]+`" on line 3`, each)
		assert.ErrorContains(t, got.err, "--where '"+fold(each[0])+"=VALUE'", each)

		got = read(t, Reader{Where: []Condition{{fold(each[0]), each[1]}}}, file)
		require.NoError(t, got.err, each)
		assert.Equal(t, []string{"a 2026-03-14"}, got.days, each)
		assert.Len(t, read(t, Reader{AllRows: true}, file).days, 2, each)
	}
}

func TestColumnsThatRaiseNoDoubt(t *testing.T) {
	for _, each := range [][3]string{
		{"status", "1", "1"}, {"status", "Valid.", "ＶＡＬＩＤ"}, {"status", "Present", "Late"}, {"状态", "签到", "补签"},
		{"deleted_at", "NULL", "NULL"}, {"state", "Ohio", "Utah"}, {"note", "present", "absent"},
	} {
		got := read(t, Reader{}, twoRows(each[0], each[1], each[2]))
		require.NoError(t, got.err, each)
		assert.Len(t, got.days, 2, each)
	}
}

func TestWhere(t *testing.T) {
	const file = "user,date,status,deleted\n" +
		"a,2026-03-14,Present.,0\nb,2026-03-14,sick,0\nc,,absent,0\nd,2026-03-14,present,1\ne,,present,0\nf,x,2026-03-14,present,0\n"
	attended := []Condition{{"STATUS", "present"}, {"3", "sick"}}
	assert.ErrorContains(t, read(t, Reader{Where: attended}, file).err, "--where 'deleted=VALUE'")

	got := read(t, Reader{Where: append(attended, Condition{"deleted", "0"})}, file)
	require.NoError(t, got.err)
	assert.Equal(t, []string{"a 2026-03-14", "b 2026-03-14"}, got.days)
	assert.Equal(t, Counts{Good: 2, Unwanted: 2, Bad: 2, Heading: 1}, got.Counts)
	assert.Equal(t, 7, got.Rows())

	got = read(t, Reader{UserColumn: "1", DateColumn: "2", Where: []Condition{{"3", "y"}}}, "a,2026-03-14,y\nb,2026-03-14,n\n")
	assert.Equal(t, []string{"a 2026-03-14"}, got.days)
}

func TestAMistypedWhereIsAnError(t *testing.T) {
	for condition, want := range map[Condition]string{
		{"status", "presnet"}: "none of 2 rows", {"sttaus", "present"}: `0 columns are called "sttaus"`, {"4", "x"}: "its number from 1",
	} {
		assert.ErrorContains(t, read(t, Reader{Where: []Condition{condition}}, twoRows("status", "present", "absent")).err, want)
	}
}

/* A solution to both judges' problems, with one fault that its argument names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char grid[64][64];
static int rows, cols, length, walls, strided, target_row, target_col;
static long nodes, most_nodes;
static const char *fault;
static const int ROW_STEP[4] = {0, 0, 1, -1}, COL_STEP[4] = {-1, 1, 0, 0};

static int has(const char *name) { return strcmp(fault, name) == 0; }

static char *open_cell(int row, int *col) {
    /* As in Python, where an index of -1 is the last element. */
    if (*col == -1 && has("minus-one")) *col = cols - 1;
    if (row < 0 || row >= rows || *col < 0 || *col >= cols) return NULL;
    return strchr("X#", grid[row][*col]) ? NULL : &grid[row][*col];
}

static int search(int row, int col, int moves) {
    if (++nodes == most_nodes) exit(124);
    if (!strided && abs(row - target_row) + abs(col - target_col) > length - moves && !has("minus-one")) return 0;
    int stride = strided ? 1 + moves % 2 : 1;
    for (int way = 0; way < 4; way++) {
        int r = row + ROW_STEP[way], c = col + COL_STEP[way];
        char *first = open_cell(r, &c), *last = first;
        if (first && stride == 2) r += ROW_STEP[way], c += COL_STEP[way], last = open_cell(r, &c);
        if (!first || !last || (first != last && *first == 't')) continue;
        if (strchr("Dt", *last)) {
            if (strided ? stride == 2 : moves + 1 == length) return 1;
            continue;
        }
        if (!strided && moves + 1 >= length) continue;
        *first = *last = 'X';
        if (search(r, c, moves + 1)) return 1;
        if (!has("not-restored")) *first = *last = '.';
    }
    return 0;
}

int main(int argc, char **argv) {
    fault = argv[1], strided = argc > 2;
    /* A time limit that is the same on every machine. */
    if (getenv("MOST_NODES")) most_nodes = atol(getenv("MOST_NODES"));
    while (scanf("%d %d", &rows, &cols) == 2 && rows && (strided || scanf("%d", &length) == 1)) {
        if (has("rows-unread") && length >= rows * cols) {
            puts("NO");
            continue;
        }
        int row = 0, col = 0, parity = length;
        if (!has("walls-not-reset")) walls = 0;
        for (int r = 0; r < rows; r++) {
            if (scanf("%63s", grid[r]) != 1) return 1;
            for (int c = 0; c < cols; c++) {
                walls += grid[r][c] == 'X';
                if (strchr("SD", grid[r][c])) parity += r + c;
                if (strchr("Ss", grid[r][c])) row = r, col = c;
                if (grid[r][c] == 'D') target_row = r, target_col = c;
            }
        }
        if (has("crash") && walls > 2) abort();
        grid[row][col] = has("start-not-marked") ? '.' : 'X';
        int room = rows * cols - walls - (has("off-by-one") ? 2 : 1);
        int found = (strided || ((parity % 2 == 0 || has("no-parity")) && length <= room)) && search(row, col, 0);
        puts(strided ? (found ? "Yes" : "No") : (found ? "YES" : "NO"));
    }
    return 0;
}

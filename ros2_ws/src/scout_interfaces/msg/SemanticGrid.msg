# The explored part of the map. Layers are row-major: rows along y, columns along x.
# Cell (row, column) is centred on (first_column + column, first_row + row) * cell_m.
std_msgs/Header header
float64 cell_m
int32 first_column
int32 first_row
uint32 columns
uint32 rows

uint8[] fits          # probability that the robot fits here, from 1 to 255; 0 where unobserved
uint8[] category      # index of the likeliest category in scout.core.categories.CATEGORIES
uint8[] confidence    # its probability, out of 255
uint8[] seen_from_dm  # the closest that the camera has been with this cell in view; else 255

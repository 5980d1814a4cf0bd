#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "files.hpp"
#include "support/points/points.hpp"
#include "support/text/bad_input.hpp"

using Catch::Matchers::ContainsSubstring;
using support::point;
using points = std::vector<point>;

TEST_CASE("points read alike however they were saved") {
  const std::string text = GENERATE(
      as<std::string>{}, "x,y\n1.5,-2\n3,4.25\n", "1.5 -2\n3 4.25", "1.5,-2\r\n3,4.25\r\n",
      "\xef\xbb\xbfX\tY\r1.5\t-2\r3\t4.25\r", "y;x\n-2;1,5\n4,25;3\n", "1,5 -2\n3 4,25\n",
      "x|y\n1.5|-2\n3|4.25\n", "\"x\",\"y\"\n\"1,5\",\"-2\"\n\"3\",\"4,25\"\n",
      "id,Latitude,LONGITUDE\n7,-2,1.5\n8,4.25,3\n", "x,y,lat,lng\n0,0,-2,1.5\n0,0,4.25,3\n",
      "name,lon,lat\n\"Ay, \"\"the\"\"\nfirst\",1.5,-2\nO'Bee,3,4.25\n",
      "site\tLat (deg)\tLong (deg)\nNew Ay\t-2\t1.5\nBee\t4.25\t3\n",
      "Survey of x and y, 2024\n\nx,y\n# note\n1.5,-2\n\n% note\n3,4.25\n,,\n",
      "# x y z\n1.5 -2 9\n3 4.25 9\n", "2\n1.5 -2\n3 4.25\n", "2 2\n1.5 -2\n3 4.25\n",
      "x,y\n2\n1.5,-2\n3,4.25\n", "east,north\n1.5,-2\n3,4.25\n", "a,1.5,-2\nb,3,4.25\n",
      ",x,y\n0,1.5,-2\n1,3,4.25\n", "x,y,note\n1.5,-2\n3,4.25,far\n",
      " x , y \n +1.5 , \xe2\x88\x92"
      "2 \n 3e0 , 0.425D1 \n");
  CAPTURE(text);
  const temporary_file file(text);
  CHECK(support::read_points(file.path()).points == points{{1.5, -2}, {3, 4.25}});
}

TEST_CASE("a first point that reads as one number is no count") {
  CHECK(support::parse_points("p", "x,y\n1,0\n3,4\n").points == points{{1, 0}, {3, 4}});
  CHECK(support::parse_points("p", "1,0\n3,4\n").points == points{{1, 0}, {3, 4}});
}

TEST_CASE("columns are chosen by name or by number") {
  const std::string text = "a,b,x,y\n1,2,3,4\n";
  const support::point_table named = support::parse_points("p", text, {"B", "a"});
  CHECK(named.points == points{{2, 1}});
  CHECK(named.x_name == "b");
  CHECK(named.y_name == "a");
  CHECK(support::parse_points("p", text, {"a", std::nullopt}).points == points{{1, 4}});
  CHECK(support::parse_points("p", "1 2 3\n4 5 6\n", {"3", "1"}).points == points{{3, 1}, {6, 4}});
  CHECK_THROWS_WITH(support::parse_points("p", text, {"z", "y"}),
                    ContainsSubstring("no column 'z'") && ContainsSubstring("'a', 'b', 'x', 'y'"));
}

TEST_CASE("a bad or doubtful table is refused with its line and the cause") {
  const auto [text, line, cause] = GENERATE(table<std::string, int, std::string>({
      {"", 1, "no points"},
      {"x,y\n", 1, "no points"},
      {"1 2 3\n4 5 6\n", 1, "not plain which two columns"},
      {"x,y,X\n1,2,3\n", 1, "x could be column 1"},
      {"start lon,start lat,end lon,end lat\n1,2,3,4\n", 1, "x could be column 1"},
      {"x,y\n1,2\n3,four\n", 3, "'y' is 'four'"},
      {"x,y\n1,two\n3,4\n", 2, "'y' is 'two'"},
      {"x,y\n1,2\n,4\n", 3, "'x' is empty"},
      {"x,y\n1,2\n3\n", 3, "'y' is empty"},
      {"x,y\n1,2\nNaN,4\n", 3, "finite"},
      {"x,y\n1,2\n1e999,4\n", 3, "finite"},
      {"x,y\n1,2\n1,5,2,5\n", 3, "columns are in doubt"},
      {"name,x,y\nAy,1,2\nBee, 7,3,4\n", 3, "columns are in doubt"},
      {"x;y\n1.5;2\n3,5;4\n", 3, "one may mark thousands"},
      {"x\ty\n1,234\t2\n", 2, "could be decimal, or mark thousands"},
      {"x,y,name\n1,2,\"Ay\n3,4,Bee\n", 2, "is not closed"},
      {"name,x,y\n\"two\nlines\",1,2\nBee,3,z\n", 4, "'y' is 'z'"},
      {"id,x,y\n1,1,2\n#2,3,4\n", 3, "could be a comment, or a point"},
      {"x,y\n1,2\n#DIV/0!,4\n", 3, "'x' is '#DIV/0!'"},
      {"name,x,y\nAy,1,2\nTotal,1,2\n", 3, "could be a point, or totals"},
      {"3\n1.5 2\n3 4\n", 1, "2 points follow"},
      {"2 2\n1 2\n3 4\n", 1, "could be a point, or the counts"},
      {"1.5,oops\n3,4\n5,6\n", 1, "damaged or out of place"},
  }));
  CAPTURE(text);
  CHECK_THROWS_AS(support::parse_points("p", text), support::bad_input);
  CHECK_THROWS_WITH(
      support::parse_points("p", text),
      ContainsSubstring("p, line " + std::to_string(line) + ": ") && ContainsSubstring(cause));
}

TEST_CASE("the public postal codes are read") {
  const support::point_table table = support::read_points(test_data("points/zipcodes.csv"));
  CHECK(table.points.size() == 42049);
  CHECK(table.x_name == "longitude");
  CHECK(table.points.front() == point{-72.637078, 40.922326});
}

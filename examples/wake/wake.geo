// A cylinder in a channel, in curved quadrilaterals.
//
//   gmsh -2 wake.geo

// The cylinder's centre, and four points on it.
Point(1) = {0.2, 0.2, 0};
d = 0.05 / Sqrt(2);
Point(2) = {0.2 - d, 0.2 - d, 0};
Point(3) = {0.2 + d, 0.2 - d, 0};
Point(4) = {0.2 + d, 0.2 + d, 0};
Point(5) = {0.2 - d, 0.2 + d, 0};

// The corners of a box around it, and those of the outlet.
Point(6) = {0, 0, 0};
Point(7) = {0.4, 0, 0};
Point(8) = {0.4, 0.41, 0};
Point(9) = {0, 0.41, 0};
Point(10) = {2.2, 0, 0};
Point(11) = {2.2, 0.41, 0};

// Four blocks fill the box. Curves 1 to 4 are the cylinder, 5 to 8 the box, and 9 to 12 spokes.
For k In {0 : 3}
  Circle(1 + k) = {2 + k, 1, 2 + (k + 1) % 4};
  Line(5 + k) = {6 + k, 6 + (k + 1) % 4};
  Line(9 + k) = {2 + k, 6 + k};
EndFor
For k In {0 : 3}
  Curve Loop(1 + k) = {9 + k, 5 + k, -(9 + (k + 1) % 4), -(1 + k)};
  Plane Surface(1 + k) = {1 + k};
EndFor

// A fifth reaches from the box to the outlet.
Line(13) = {7, 10};
Line(14) = {10, 11};
Line(15) = {11, 8};
Curve Loop(5) = {13, 14, 15, -6};
Plane Surface(5) = {5};

// The number of vertices along each curve. Those on the spokes lie closer towards the cylinder.
Transfinite Curve{1 : 8, 14} = 4;
Transfinite Curve{9 : 12} = 4 Using Progression 1.7;
Transfinite Curve{13, 15} = 15;
Transfinite Surface{:};
Recombine Surface{:};

Physical Surface("fluid") = {1 : 5};
Physical Curve("inlet") = {8};
Physical Curve("outlet") = {14};
Physical Curve("walls") = {5, 7, 13, 15};
Physical Curve("cylinder") = {1 : 4};

Mesh.ElementOrder = 4;

use crate::only;

const CUBE: &str = "
    :cube qb:structure [ qb:component [ qb:dimension :area ], [ qb:componentProperty :year ], [ qb:measure :n ] ] .
    :year a qb:DimensionProperty ; qb:codeList :keptElsewhere . :area qb:codeList :areas .
    :north skos:inScheme :areas . :areas skos:hasTopConcept :south .
    :o1 qb:dataSet :cube ; :area :north ; :year 2001 ; :n 5 .
    :o2 qb:dataSet :cube ; :area :south ; :n 5 . :slice qb:observation :o2 ; :year 2001 .";

#[test]
fn a_hierarchical_list_is_followed_from_its_root() {
    let list = ":keptElsewhere qb:hierarchyRoot :ever ; qb:parentChildProperty [ owl:inverseOf :in ] . :y2001 :in :ever .";
    let sound = CUBE.replace(":year 2001", ":year :y2001") + list;
    only("unlisted-code", &sound, ":o3 qb:dataSet :cube ; :area :north ; :year :y2002 .");
}

#[test]
fn observations_have_a_place_of_their_own_with_listed_codes() {
    only("repeated-observation", CUBE, ":o3 qb:dataSet :cube ; :area :south ; :year 2001 ; :n 6 .");
    only("missing-dimension", CUBE, ":o3 qb:dataSet :cube ; :area :north ; :n 6 .");
    only("unlisted-code", CUBE, ":o3 qb:dataSet :cube ; :area :west ; :year 2001 ; :n 6 .");
}

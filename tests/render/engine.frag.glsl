out lowp vec4 fragment;

void main()
{
    fragment = vec4(1);
}

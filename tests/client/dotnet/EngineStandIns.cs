// The least of Unity and of Godot that the manual's code needs. Neither engine has been run.
#nullable disable
using System;
using System.Reflection;

namespace UnityEngine
{
    public struct Vector3
    {
        public Vector3(float x, float y, float z) { }
    }

    public sealed class Transform
    {
        public Vector3 position { set => GameObject.Moved++; }
    }

    public sealed class GameObject
    {
        public static int Moved;
        public Transform transform = new Transform();

        public void SetActive(bool active) { }
    }

    public static class Input
    {
        public static float GetAxis(string name) => 1;
    }

    public class MonoBehaviour
    {
        public static void Run(MonoBehaviour script, Func<bool> done)
        {
            void Call(string name) => script.GetType().GetMethod(name, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(script, null);
            Call("Start");
            while (!done()) Call("Update");
            Call("OnDestroy");
        }

        protected static GameObject Instantiate(GameObject prefab) => new GameObject();
    }
}

namespace Godot
{
    public struct Vector2
    {
        public float X, Y;

        public Vector2(float x, float y) => (X, Y) = (x, y);
        public static Vector2 operator *(Vector2 a, float b) => new Vector2(a.X * b, a.Y * b);
    }

    public static class Colors
    {
        public const int White = 0;
    }

    public static class Input
    {
        public static Vector2 GetVector(string left, string right, string up, string down) => new Vector2(1, 0);
    }

    public class Node
    {
        public static void Run(Node node, Func<bool> done)
        {
            node._Ready();
            while (!done()) node._Process(1.0 / 60);
            node._ExitTree();
        }

        public virtual void _Ready() { }
        public virtual void _Process(double delta) { }
        public virtual void _ExitTree() { }
    }

    public class Node2D : Node
    {
        public static int Drawn;

        public virtual void _Draw() { }
        protected void QueueRedraw() => _Draw();
        protected void DrawCircle(Vector2 position, float radius, int color) => Drawn++;
    }
}
